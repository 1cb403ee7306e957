// Ten times the input beside the input, each as the first load of a process and as the best of several.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "rigreel";
import { Fbx } from "../js/support/fbx-writer.mjs";
import { firstLoad } from "./first-load.mjs";
import { bestOf, costRatio } from "./measure.mjs";

const JOINTS = 64;
const COLUMNS = 160;
const range = (count) => Array.from({ length: count }, (_, i) => i);

/** A skinned sheet of `rows` by 160 points, with every joint keyed on `keyCount` frames. */
function figureBytes(rows, keyCount) {
  const fbx = new Fbx();
  const clip = fbx.clip("clip", { stop: keyCount / 30 });
  const points = range(rows * COLUMNS);
  const clusters = [];
  for (const joint of range(JOINTS)) {
    const bone = fbx.joint(`joint${joint}`, { parent: clusters.at(-1)?.bone, translation: [0, 1, 0] });
    const wave = (speed) => ({
      times: range(keyCount).map((key) => key / 30),
      values: range(keyCount).map((key) => 20 * Math.sin(key * speed + joint)),
    });
    clip.animate(bone, "Lcl Rotation", { x: wave(0.1), y: wave(0.13), z: wave(0.17) });
    clusters.push({ bone, points: points.filter((point) => (point + joint) % JOINTS < 3) });
  }
  const polygons = points
    .filter((p) => p >= COLUMNS && p % COLUMNS > 0)
    .map((p) => [p - COLUMNS - 1, p - COLUMNS, p, p - 1]);
  const mesh = fbx.mesh("sheet", {
    points: points.flatMap((p) => [p % COLUMNS, Math.floor(p / COLUMNS), Math.sin(p)]),
    normals: { values: points.flatMap((p) => [Math.sin(p), 0, Math.cos(p)]), mapping: "ByVertice" },
    polygons,
  });
  fbx.skin(mesh, clusters);
  return fbx.binary({ compress: true });
}

async function compare(name, small, large, rounds) {
  const sides = [large, small]
    .map((path) => readFileSync(path))
    .map((bytes) => async () => {
      const scene = await load(bytes);
      return () => {
        scene.dispose();
        globalThis.gc();
      };
    });
  const [ours, theirs] = await bestOf(rounds, ...sides);
  return [
    costRatio(`${name}: load()`, "scale 1", ours, theirs, "ms", 12),
    costRatio(
      `${name}: memory added by a first load`,
      "scale 1",
      firstLoad(large, 2).growth,
      firstLoad(small, 2).growth,
      "MiB",
      12,
    ),
  ];
}

export default async function measure({ warehouse, largeWarehouse, scratch }) {
  const [plain, keys, vertices] = [
    [160, 600],
    [160, 6000],
    [1600, 600],
  ].map((size) => {
    const path = join(scratch, `sheet-${size.join("-")}.fbx`);
    writeFileSync(path, figureBytes(...size));
    return path;
  });
  return [
    ...(await compare("warehouse at scale 10", warehouse, largeWarehouse, 3)),
    ...(await compare("FBX with ten times the keys", plain, keys, 8)),
    ...(await compare("FBX with ten times the vertices", plain, vertices, 8)),
  ];
}
