// The binding's tests in Node again, on the oldest version of Three.js that the package supports.
import assert from "node:assert/strict";
import { register } from "node:module";
import { test } from "node:test";

const hook = `export const resolve = (name, context, next) => next(name.replace(/^three(?=$|\\/)/, "three-oldest"), context);`;
register(`data:text/javascript,${encodeURIComponent(hook)}`);

const THREE = await import("three");
const { configureRenderer, createPlayback } = await import("rigreel/three");
const { open } = await import("../support/fbx-checks.mjs");
const { grid } = await import("../support/three-scenes.mjs");

test("WebGPU asks for a later version", async (t) => {
  assert.equal(THREE.REVISION, "160");
  const message = /needs Three.js 0.187 or later for WebGPURenderer, and this is 0.160/;
  await assert.rejects(configureRenderer({ render() {}, shadowMap: {}, backend: {} }), message);
  const three = { ...THREE, NodeMaterial: class {} };
  await assert.rejects(createPlayback(await open(t, grid().bytes()), { three }), message);
});

for (const subject of ["crowd", "habits", "looks", "playback", "skins"]) await import(`./${subject}.test.mjs`);
