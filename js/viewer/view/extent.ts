// Where things are: what a model draws, and the space that a clip takes up.
import type { Pose, Scene } from "rigreel";
import { Box3, MathUtils, Matrix4, Vector3 } from "three";
import { type Model, spanOf } from "../state/model.js";
import type { Anchor } from "../state/player.js";

const FEWEST_SAMPLES = 8;
const MOST_SAMPLES = 128;
/** Over this many nodes and deformed vertices, a clip is measured at its ends only. */
const QUICK_TO_MEASURE = 300_000;

const point = new Vector3();

export function hasShapes({ meshes, texts }: Scene): boolean {
  return meshes.some(({ indices }) => indices.length > 0) || texts.length > 0;
}

/** The joints; in a file with nothing else to see, any node but a camera or a light. */
export function skeletonNodes(scene: Scene): number[] {
  const { kinds } = scene.nodes;
  const ofKind = (...wanted: string[]) => [...kinds.keys()].filter((node) => wanted.includes(kinds[node]));
  const joints = ofKind("joint");
  return joints.length > 0 || hasShapes(scene) ? joints : ofKind("empty", "mesh");
}

export function positionOf(pose: Pose, node: number, target: Vector3): Vector3 {
  return target.fromArray(pose.worldMatrices, node * 16 + 12);
}

export function worldMatrix(pose: Pose, node: number): Matrix4 {
  return node < 0 ? new Matrix4() : new Matrix4().fromArray(pose.worldMatrices, node * 16);
}

export function anchorPosition(pose: Pose, { node, offset }: Anchor): Vector3 {
  return new Vector3(...offset).applyMatrix4(worldMatrix(pose, node));
}

export function isPresent({ playback }: Model, node: number): boolean {
  return playback.pose.removed[node] === 0 && playback.isNodeVisible(node);
}

/** The node, or each of several, and all that is below it now. */
export function branchOf({ parents }: Pose, tops: number | readonly number[]): number[] {
  const [INSIDE, OUTSIDE] = [1, 2];
  const sides = new Uint8Array(parents.length);
  const branch: number[] = [];
  for (const top of [tops].flat()) sides[top] = INSIDE;
  for (let node = 0; node < parents.length; node++) {
    let known = node;
    while (known >= 0 && sides[known] === 0) known = parents[known];
    const side = known < 0 ? OUTSIDE : sides[known];
    for (let below = node; below !== known; below = parents[below]) sides[below] = side;
    if (side === INSIDE) branch.push(node);
  }
  return branch;
}

function include(box: Box3, coordinates: ArrayLike<number>, at = 0): void {
  if (Number.isFinite(point.fromArray(coordinates, at).lengthSq())) box.expandByPoint(point);
}

function includeMeshes(box: Box3, pose: Pose, node?: number): void {
  const bounds = pose.bounds(node);
  if (!bounds) return;
  include(box, bounds.min);
  include(box, bounds.max);
}

function includeLabel(box: Box3, pose: Pose, node: number): void {
  const text = pose.scene.texts[pose.scene.nodes.texts[node]];
  if (!text) return;
  const reach = text.size * Math.max(1, Math.min(text.value.length, 40) * 0.3);
  const [x, y, z] = positionOf(pose, node, point);
  include(box, [x - reach, y - text.size, z]);
  include(box, [x + reach, y + text.size, z]);
}

/** Around what those nodes draw. */
export function drawnBox(model: Model, nodes: Iterable<number>, pose = model.playback.pose): Box3 {
  const box = new Box3();
  for (const node of nodes) {
    if (!pose.drawn[node] || !model.playback.isNodeVisible(node)) continue;
    if (pose.meshes[node] >= 0) includeMeshes(box, pose, node);
    includeLabel(box, pose, node);
  }
  return box;
}

export function positionsBox(pose: Pose, nodes: Iterable<number>): Box3 {
  const box = new Box3();
  for (const node of nodes) include(box, pose.worldMatrices, node * 16 + 12);
  return box;
}

/** Around all that is drawn, or else around the skeleton. Cameras and lights never count. */
export function sceneBox(model: Model, pose = model.playback.pose): Box3 {
  const { scene, hiddenLayers, hiddenNodes } = model;
  let box = new Box3();
  if (hiddenLayers.size + hiddenNodes.size > 0) box = drawnBox(model, pose.drawn.keys(), pose);
  else {
    includeMeshes(box, pose);
    for (let node = 0; node < scene.nodes.count; node++) if (pose.drawn[node]) includeLabel(box, pose, node);
  }
  return box.isEmpty() ? positionsBox(pose, skeletonNodes(scene)) : box;
}

/** The space that the current clip takes up. It is never empty, and never a mere point. */
export function clipBox(model: Model): Box3 {
  const { scene, playback } = model;
  const box = sceneBox(model);
  if (playback.clip) {
    const deformed = scene.meshes.filter(({ skin, morphs }) => skin || morphs.length > 0);
    const cost = deformed.reduce((sum, { positions }) => sum + positions.length / 3, scene.nodes.count * 20);
    const affordable = Math.floor(QUICK_TO_MEASURE / cost);
    const samples = affordable < 1 ? 1 : MathUtils.clamp(affordable, FEWEST_SAMPLES, MOST_SAMPLES);
    const [start, end] = spanOf(playback.clip);
    const pose = scene.createPose();
    for (let step = 1; step <= samples; step++) {
      box.union(sceneBox(model, pose.sample(playback.clip, start + ((end - start) * step) / samples)));
    }
    pose.dispose();
  }
  if (box.isEmpty()) box.expandByPoint(point.set(0, 0.5, 0));
  return box.min.equals(box.max) ? box.expandByScalar(0.5) : box;
}

export function diagonal(box: Box3): number {
  return box.getSize(point).length();
}
