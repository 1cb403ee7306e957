// Three.js's BVHLoader as an independent reader.
import assert from "node:assert/strict";
import { AnimationMixer } from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { assertNear, item } from "./core.mjs";

/** Gives a function from seconds to the bones, in the file's order, with their world matrices at that time. */
export function playWithBvhLoader(text) {
  const { skeleton, clip } = new BVHLoader().parse(text);
  const mixer = new AnimationMixer(skeleton.bones[0]);
  // Longer than its keys, so that the last does not loop to the first.
  clip.duration += 1;
  mixer.clipAction(clip).play();
  return (seconds) => {
    mixer.setTime(seconds);
    skeleton.bones[0].updateMatrixWorld();
    return skeleton.bones;
  };
}

export function assertPlaysLikeBvhLoader(scene, text, tolerance) {
  const bonesAt = playWithBvhLoader(text);
  const pose = scene.createPose();
  for (let step = 0; step <= 35; step++) {
    const seconds = (scene.clips[0].duration * step) / 35;
    const bones = bonesAt(seconds);
    assert.equal(bones.length, scene.nodes.count);
    pose.sample(0, seconds);
    for (const [i, bone] of bones.entries())
      assertNear(item(pose.worldMatrices, i, 16), bone.matrixWorld.elements, tolerance, `${bone.name} at ${seconds}`);
  }
}
