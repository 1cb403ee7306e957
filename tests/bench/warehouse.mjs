// The warehouse at scale 1: loading beside inflating alone, and sampling beside Three.js's matrix update alone.
import { readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";
import { load } from "rigreel";
import { Object3D } from "three";
import { firstLoad } from "./first-load.mjs";
import { bestOf, costRatio, figure, playedTimes, scatteredTimes, speedUp } from "./measure.mjs";

// The generator writes every size into the local headers.
function storedEntries(bytes) {
  const entries = [];
  for (let at = 0; bytes.readUInt32LE(at) === 0x04034b50; ) {
    const start = at + 30 + bytes.readUInt16LE(at + 26) + bytes.readUInt16LE(at + 28);
    at = start + bytes.readUInt32LE(at + 18);
    entries.push(bytes.subarray(start, at));
  }
  return entries;
}

function plainTree({ nodes }) {
  const root = new Object3D();
  const objects = nodes.names.map(() => new Object3D());
  for (const [node, parent] of nodes.parents.entries()) (objects[parent] ?? root).add(objects[node]);
  return root;
}

async function sampleRows(scene) {
  const tree = plainTree(scene);
  const pose = scene.createPose();
  const { duration } = scene.clips[0];
  const sample = (times) => () => {
    for (const time of times) pose.sample(0, time);
  };
  const [frames, seeks, updates] = [600, 100, 20];
  const [played, sought, updated] = await bestOf(
    10,
    sample(playedTimes(frames, duration, duration / 2)),
    sample(scatteredTimes(seeks, duration)),
    () => {
      for (let i = 0; i < updates; i++) tree.updateMatrixWorld();
    },
  );
  const theirs = (updated * 1000) / updates;
  return [
    speedUp("warehouse: a played frame", "updateMatrixWorld alone", (played * 1000) / frames, theirs, "µs", 10),
    speedUp("warehouse: a scattered seek", "updateMatrixWorld alone", (sought * 1000) / seeks, theirs, "µs", 2),
  ];
}

export default async function measure({ warehouse }) {
  const bytes = readFileSync(warehouse);
  const entries = storedEntries(bytes);
  const [ours, theirs] = await bestOf(
    8,
    async () => (await load(bytes)).dispose,
    () => {
      for (const entry of entries) inflateRawSync(entry);
    },
  );
  return [
    costRatio("warehouse: load()", "node:zlib inflating", ours, theirs, "ms", 2),
    figure("warehouse: peak memory of the process", firstLoad(warehouse, 3).peak, "MiB", 350),
    ...(await sampleRows(await load(bytes))),
  ];
}
