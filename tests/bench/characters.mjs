// Each FBX file beside Three.js, and a crowd of the first one.
import { readFileSync } from "node:fs";
import { load } from "rigreel";
import { loadRow, poseRows } from "./fbx.mjs";
import { fbxLoaderRows } from "./fbx-loader.mjs";
import { bestOf, figure, hasTargets, scatteredTimes, shortName } from "./measure.mjs";

async function crowdRows(path) {
  const scene = await load(readFileSync(path));
  const node = scene.nodes.meshes.findIndex((mesh) => scene.meshes[mesh]?.skin);
  if (node < 0 || scene.clips.length === 0) return [];
  const crowd = scene.createCrowd({ node, count: 1000 });
  crowd.times.set(scatteredTimes(crowd.count, scene.clips[0].duration));
  const [best] = await bestOf(50, () => void crowd.sample());
  return [figure(`${shortName(path)}: skin matrices of 1,000, each at its own time`, best, "ms")];
}

export default async function measure({ files }) {
  const rows = [];
  for (const rowsOf of [poseRows, loadRow, fbxLoaderRows]) {
    for (const path of files) {
      rows.push(await rowsOf(shortName(path), new Uint8Array(readFileSync(path)), { targets: hasTargets(path) }));
    }
  }
  for (const path of files) rows.push(...(await crowdRows(path)));
  return rows.flat();
}
