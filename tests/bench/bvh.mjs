// Reading BVH beside Three.js's BVHLoader, on a densely sampled walk of the sample character.
import { readFileSync } from "node:fs";
import { load } from "rigreel";
import { toBVH } from "rigreel/bvh";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { bestOf, speedUp } from "./measure.mjs";

// As many as a minute of capture has, at the usual 120 a second.
const FRAME_COUNT = 7200;

export default async function bvhRows() {
  const scene = await load(readFileSync(new URL("../../examples/assets/character.fbx", import.meta.url)));
  const { text } = toBVH(scene, { clip: "Walk", fps: FRAME_COUNT / scene.findClip("Walk").duration });
  scene.dispose();
  const bytes = new TextEncoder().encode(text);
  const [ours, theirs] = await bestOf(
    8,
    async () => (await load(bytes)).dispose(),
    () => void new BVHLoader().parse(text),
  );
  return [speedUp(`BVH of ${(bytes.length / 1e6).toFixed(1)} MB: load()`, "BVHLoader.parse", ours, theirs, "ms")];
}
