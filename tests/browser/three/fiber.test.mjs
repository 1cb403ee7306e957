// Runs the React Three Fiber recipe of docs/three.md as it is written there.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { htmlPage, launchChromium, openPage, root, serve } from "../support.mjs";

const [, recipe] = /^```jsx\n(.*?)^```/ms.exec(readFileSync(join(root, "docs/three.md"), "utf8"));
// Strict mode mounts every component twice.
const MOUNT = `
import { _roots } from "@react-three/fiber";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
const page = createRoot(document.querySelector("div"));
page.render(<StrictMode><App /></StrictMode>);
globalThis.unmount = () => page.unmount();
globalThis.state = () => [..._roots.values()][0]?.store.getState();
globalThis.skins = () => state()?.scene?.getObjectsByProperty("isSkinnedMesh", true) ?? [];`;

test("React Three Fiber shows three copies of one URL, each at its own time", async (t) => {
  const { outputFiles } = buildSync({
    stdin: { contents: recipe + MOUNT, loader: "jsx", resolveDir: root },
    external: ["rigreel", "rigreel/three", "three"],
    bundle: true,
    write: false,
    format: "esm",
    jsx: "automatic",
  });
  const pages = {
    "/": htmlPage('<div style="height: 120px"></div><script type="module" src="/main.js"></script>'),
    "/main.js": outputFiles[0].text,
    "/character.fbx": readFileSync(join(root, "examples/assets/character.fbx")),
  };
  const [server, browser] = await Promise.all([serve({ pages }), launchChromium()]);
  t.after(() => Promise.all([browser.close(), server.close()]));
  const { page, errors } = await openPage(browser, server.url, { viewport: { width: 240, height: 120 } });
  await page.waitForFunction(() => globalThis.skins?.().length === 3);

  // The test sets the clock, which would otherwise bring one copy to another's time now and then.
  const snapshot = (seconds) =>
    page.evaluate((seconds) => {
      state().setFrameloop("never");
      state().advance(seconds);
      return skins().map(({ skeleton, geometry, matrixWorld }) => [
        skeleton.boneMatrices.join(),
        geometry.id,
        matrixWorld.elements[12],
      ]);
    }, seconds);
  const [first, later] = [await snapshot(0), await snapshot(0.3)];
  const posesOf = (copies) => copies.map(([pose]) => pose);
  assert.equal(new Set(posesOf(first)).size, 3);
  // Each copy is 0.3 seconds ahead of the one before it.
  assert.deepEqual(posesOf(later).slice(0, 2), posesOf(first).slice(1));
  assert.equal(new Set(first.map(([, geometry]) => geometry)).size, 1);
  assert.deepEqual(
    first.map(([, , x]) => x),
    [-1, 0, 1],
  );
  assert.equal(await page.evaluate(() => performance.getEntriesByName(`${location.origin}/character.fbx`).length), 1);

  await page.evaluate(() => Object.assign(globalThis, { shown: skins() }).unmount());
  await page.waitForFunction(() => shown.every(({ skeleton }) => skeleton.boneTexture === null));
  assert.deepEqual(errors, []);
});
