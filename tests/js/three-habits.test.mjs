// The Three.js binding as stock tools and other libraries use it, in Node.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createPlayback, RigreelLoader } from "rigreel/three";
import * as THREE from "three";
import { near, open } from "./support/fbx-checks.mjs";
import { grid } from "./support/three-scenes.mjs";

async function play(t, file) {
  const playback = await createPlayback(await open(t, file, { space: "gltf" }), { floor: false });
  t.after(() => playback.dispose());
  return playback;
}

function boundsOf(object) {
  const { min, max } = new THREE.Box3().setFromObject(object);
  return [...min, ...max];
}

test("Box3 follows the group as it is scaled and moved, with no matrix update in between", async (t) => {
  const { group } = await play(t, grid().bytes());
  near(boundsOf(group), [-2, -2, 0, 2, 2, 0]);
  group.scale.setScalar(0.5);
  group.position.x = 10;
  near(boundsOf(group), [9, -1, 0, 11, 1, 0]);
});
