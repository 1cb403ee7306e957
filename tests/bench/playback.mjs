// The Three.js binding on the warehouse: seek() and the group's matrix update, beside updateMatrixWorld() alone on
// plain Object3D trees, in turn in one process. Run alone: node tests/bench/playback.mjs WAREHOUSE.raw3d
import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { load } from "rigreel";
import { createPlayback } from "rigreel/three";
import * as THREE from "three";
import { speedUp } from "./measure.mjs";

const ROUNDS = 9;
const FRAMES = 120;
const FIRST_SECOND = 300;

/** A tree with the shape of the scene's first `count` nodes. */
function plainTree(parents, count) {
  const root = new THREE.Scene();
  const objects = [];
  for (let node = 0; node < count; node++) {
    objects[node] = new THREE.Object3D();
    objects[node].position.set(node % 7, node % 5, node % 3);
    (objects[parents[node]] ?? root).add(objects[node]);
  }
  return root;
}

/** The best round's milliseconds a frame, for each piece of work. Playback runs on from round to round. */
function bestOfRounds(works) {
  const best = works.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [position, work] of works.entries()) {
      const start = performance.now();
      for (let frame = 0; frame < FRAMES; frame++) work(FIRST_SECOND + (round * FRAMES + frame) / 60);
      best[position] = Math.min(best[position], (performance.now() - start) / FRAMES);
    }
  }
  return best;
}

export default async function measure({ warehouse }) {
  const scene = await load(await readFile(warehouse));
  const playback = await createPlayback(scene, { three: THREE });
  const world = new THREE.Scene().add(playback.seek(FIRST_SECOND).group);
  let [objects, drawables] = [0, 0];
  playback.group.traverse((object) => {
    objects++;
    if (object.geometry) drawables++;
  });
  const { drawn, meshes } = playback.pose;
  const drawnNodes = drawn.filter((flag, node) => flag && meshes[node] >= 0).length;

  const { parents, count } = scene.nodes;
  const trees = [plainTree(parents, count), plainTree(parents, objects)];
  const [ours, perNode, perObject] = bestOfRounds([
    (seconds) => {
      playback.seek(seconds);
      world.updateMatrixWorld();
    },
    ...trees.map((tree) => () => tree.updateMatrixWorld()),
  ]);
  playback.dispose();
  scene.dispose();

  const work = "warehouse: seek() and matrix update";
  return [
    speedUp("warehouse: drawable objects", "one for each drawn node", drawables, drawnNodes, "objects", 4),
    speedUp(work, `updateMatrixWorld on ${count} objects, one for each node`, ours, perNode, "ms", 1),
    // No target: the better the batching, the smaller this tree, and it samples nothing.
    speedUp(work, `updateMatrixWorld on ${objects} objects, as in the group`, ours, perObject, "ms"),
  ];
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? "").href)
  console.table(await measure({ warehouse: process.argv[2] }));
