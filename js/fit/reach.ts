// How far from each node lie the points that it moves, which turns an error in an angle into a distance.
import type { Mesh, Scene } from "rigreel";
import { IDENTITY_MATRIX, largestScale, longestOffset } from "../common/transform.js";
import type { Timeline } from "./timeline.js";

interface MeshReach {
  /** For each shape of every morph, its longest offset. */
  readonly shapes: Float64Array;
  /** How far all shapes together can move a point. */
  readonly morphed: number;
  /** For each joint of its skin, in that joint's space. */
  readonly joints: Float64Array;
}

const known = new WeakMap<Mesh, MeshReach>();

function squaredDistance(m: ArrayLike<number>, at: number, x: number, y: number, z: number): number {
  const u = m[at] * x + m[at + 4] * y + m[at + 8] * z + m[at + 12];
  const v = m[at + 1] * x + m[at + 5] * y + m[at + 9] * z + m[at + 13];
  const w = m[at + 2] * x + m[at + 6] * y + m[at + 10] * z + m[at + 14];
  return u * u + v * v + w * w;
}

function jointReaches({ positions, skin }: Mesh, morphed: number): Float64Array {
  if (!skin) return new Float64Array(0);
  const { offsets, joints } = skin.influences;
  const binds = skin.inverseBindMatrices;
  const squares = new Float64Array(skin.joints.length);
  for (let vertex = 0, at = 0, entry = 0; at < positions.length; at += 3) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    for (const end = offsets[++vertex]; entry < end; entry++) {
      const joint = joints[entry];
      const squared = squaredDistance(binds, joint * 16, x, y, z);
      if (squared > squares[joint]) squares[joint] = squared;
    }
  }
  return squares.map((squared, joint) => squared && Math.sqrt(squared) + morphed * largestScale(binds, joint * 16));
}

const RIGID: MeshReach = { shapes: new Float64Array(0), morphed: 0, joints: new Float64Array(0) };

export function reachOf(mesh: Mesh): MeshReach {
  if (!mesh.skin && mesh.morphs.length === 0) return RIGID;
  let reach = known.get(mesh);
  if (!reach) {
    const all = mesh.morphs.flatMap((morph) => morph.shapes);
    const shapes = Float64Array.from(all, ({ positionOffsets }) => longestOffset(positionOffsets));
    const morphed = shapes.reduce((sum, length) => sum + length, 0);
    reach = { shapes, morphed, joints: jointReaches(mesh, morphed) };
    known.set(mesh, reach);
  }
  return reach;
}

/** Every pair of a node and a mesh that it ever draws. */
export function listDrawings(scene: Scene, timelines: readonly Timeline[]): [node: number, mesh: number][] {
  const rest = scene.nodes.meshes;
  const pairs: [number, number][] = [...rest.entries()];
  for (const { clip, range, events } of scene.nodes.switching.includes(1) ? timelines : []) {
    const { meshes } = scene.bake(clip, { times: [range.from], channels: ["meshes"] });
    for (const [node, mesh] of meshes.entries()) if (mesh !== rest[node]) pairs.push([node, mesh]);
    for (const { type, node, value } of events) if (type === "mesh") pairs.push([node, value as number]);
  }
  return pairs.filter(([, mesh]) => mesh >= 0);
}

/** For each node, the distance in its own space to the furthest drawn point that it moves directly. */
export function nodeRadii(scene: Scene, drawings: readonly [number, number][]): Float64Array {
  const radii = new Float64Array(scene.nodes.count);
  const raise = (node: number, radius: number) => {
    if (radius > radii[node] && radius < Infinity) radii[node] = radius;
  };
  for (const [node, index] of drawings) {
    const mesh = scene.meshes[index];
    const { morphed, joints } = reachOf(mesh);
    if (mesh.skin) {
      for (const [i, joint] of mesh.skin.joints.entries()) raise(joint < 0 ? node : joint, joints[i]);
    } else if (mesh.bounds) {
      const { min, max } = mesh.bounds;
      const matrix = scene.nodes.meshTransform(node) ?? IDENTITY_MATRIX;
      let squared = 0;
      for (let corner = 0; corner < 8; corner++) {
        const x = (corner & 1 ? max : min)[0];
        const y = (corner & 2 ? max : min)[1];
        const z = (corner & 4 ? max : min)[2];
        squared = Math.max(squared, squaredDistance(matrix, 0, x, y, z));
      }
      raise(node, Math.sqrt(squared) + morphed * largestScale(matrix, 0));
    }
  }
  return radii;
}

/** For each mesh, the most by which it is enlarged in the world, given that of each node. */
export function meshScales(
  scene: Scene,
  drawings: readonly [number, number][],
  nodeScales: Float64Array,
): Float64Array {
  const scales = new Float64Array(scene.meshes.length);
  for (const [node, mesh] of drawings) {
    const { skin } = scene.meshes[mesh];
    const matrices = skin?.inverseBindMatrices ?? scene.nodes.meshTransform(node) ?? IDENTITY_MATRIX;
    for (let i = 0; i * 16 < matrices.length; i++) {
      const joint = skin?.joints[i] ?? -1;
      scales[mesh] = Math.max(scales[mesh], nodeScales[joint < 0 ? node : joint] * largestScale(matrices, i * 16));
    }
  }
  return scales;
}

/** The longest side of the box round what is drawn and the nodes at rest, or anything above `enough`. */
export function sceneSize(scene: Scene, enough: number): number {
  const pose = scene.createPose();
  const { worldMatrices } = pose;
  const [min, max] = [Infinity, -Infinity].map((start) => [start, start, start]);
  const include = (point: ArrayLike<number>, at: number) => {
    for (let axis = 0; axis < 3; axis++) {
      if (point[at + axis] < min[axis]) min[axis] = point[at + axis];
      if (point[at + axis] > max[axis]) max[axis] = point[at + axis];
    }
  };
  const size = () => Math.max(0, max[0] - min[0], max[1] - min[1], max[2] - min[2]);
  for (const [node, kind] of scene.nodes.kinds.entries()) {
    // Cameras and lights stand back from the scene, and the nodes that they look at may too.
    if (kind === "joint" || (scene.meshes.length === 0 && kind === "empty")) include(worldMatrices, node * 16 + 12);
  }
  const box = size() > enough ? undefined : pose.bounds();
  for (const corner of box ? [box.min, box.max] : []) include(corner, 0);
  pose.dispose();
  return size();
}
