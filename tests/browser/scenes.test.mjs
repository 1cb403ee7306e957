import assert from "node:assert/strict";
import { test } from "node:test";
import { arm } from "../js/support/core.mjs";
import { launchChromium, openPage, serve } from "./support.mjs";

// Chromium refuses more than about 124 WebAssembly memories.
test("500 scenes live at once, and the first one's views stay valid", async (t) => {
  const server = await serve({ pages: { "/arm.fbx": arm().fbx.binary() } });
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), server.close()]));
  const { page, errors } = await openPage(browser, server.url);
  const { heights, isUnchanged } = await page.evaluate(async () => {
    const { load } = await import("rigreel");
    const paths = ["/arm.fbx", "/examples/assets/character.fbx"];
    const [small, large] = await Promise.all(paths.map(async (path) => (await fetch(path)).arrayBuffer()));
    const loadMany = (bytes) => Promise.all(Array.from({ length: 250 }, () => load(bytes)));
    const view = (await load(large)).createPose().sample(0, 0.5).worldMatrices;
    const before = view.join();
    const [arms, characters] = await Promise.all([loadMany(small), loadMany(large)]);
    const poses = arms.map((scene, i) => scene.createPose().sample("swing", i / 250));
    const others = characters.map((scene) => scene.createPose().sample(0, 0.5));
    return {
      heights: poses.map((pose) => pose.worldMatrices[2 * 16 + 13]),
      isUnchanged: [view, ...others.map((pose) => pose.worldMatrices)].every((matrices) => matrices.join() === before),
    };
  });
  assert.equal(heights.length, 250);
  for (const [i, height] of heights.entries()) assert.ok(Math.abs(height - 1.5 * Math.sin((i * Math.PI) / 500)) < 1e-5);
  assert.deepEqual([isUnchanged, errors], [true, []]);
});
