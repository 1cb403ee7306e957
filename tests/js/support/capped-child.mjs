// Run by capped.mjs. It loads and plays the file on its input, and prints the outcome.
import { buffer } from "node:stream/consumers";
import { load, RigreelError } from "rigreel";
import { arm, assertNear, worldPosition } from "./core.mjs";

const bystander = arm().fbx.binary();
const before = (await load(bystander)).createPose();

function play(scene) {
  const pose = scene.createPose();
  const last = scene.clips.at(-1);
  for (const share of last ? [0.9, 0.1, 0.5] : []) pose.sample(last, last.duration * share);
  const shown = pose.meshes.findIndex((mesh) => mesh >= 0);
  if (shown >= 0) pose.deform(shown);
  return {
    nodes: scene.nodes.count,
    meshes: scene.meshes.length,
    clips: scene.clips.length,
    triangles: scene.meshes.reduce((sum, { indices }) => sum + indices.length / 3, 0),
    shapes: scene.meshes[0]?.morphs[0]?.shapes.length,
    longestName: scene.nodes.names.reduce((most, name) => Math.max(most, name.length), 0),
    lastX: pose.worldMatrices.at(-4),
  };
}

let outcome;
try {
  outcome = play(await load(await buffer(process.stdin), { space: "source", ...JSON.parse(process.argv[2]) }));
} catch (error) {
  if (!(error instanceof RigreelError)) throw error;
  outcome = { code: error.code, message: error.message };
}
for (const pose of [before, (await load(bystander)).createPose()]) {
  assertNear(worldPosition(pose.sample("swing", 1), "hand"), [0, 1.5, 0]);
}
console.log(JSON.stringify(outcome));
