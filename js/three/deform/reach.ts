// Bounds a deformed mesh without visiting its vertices: a blend of points lies among them, so the boxes around what
// each joint moves, each moved by its joint, hold every vertex.
import type { Mesh, MorphShape } from "rigreel";
import type { Box3 } from "three";
import { longestOffset } from "../../common/transform.js";

/** A dual quaternion swings a point along an arc, which stays in the ball over its chord, and so this far out. */
const DUAL_QUATERNION_BULGE = Math.SQRT2;

export const shapesOf = (mesh: Mesh): MorphShape[] => mesh.morphs.flatMap(({ shapes }) => shapes);

/** A mesh among others that share a list of joints and a list of shapes. */
export interface Member {
  readonly mesh: Mesh;
  /** The position in that list of each of its skin's joints, or of its one matrix if it has no skin. */
  readonly joints: ArrayLike<number>;
  readonly firstShape: number;
}

export function alone(mesh: Mesh): Member {
  return { mesh, joints: new Int32Array(mesh.skin?.joints.length ?? 1).map((_, joint) => joint), firstShape: 0 };
}

function include(corners: Float32Array, at: number, x: number, y: number, z: number): void {
  if (x < corners[at]) corners[at] = x;
  if (y < corners[at + 1]) corners[at + 1] = y;
  if (z < corners[at + 2]) corners[at + 2] = z;
  if (x > corners[at + 3]) corners[at + 3] = x;
  if (y > corners[at + 4]) corners[at + 4] = y;
  if (z > corners[at + 5]) corners[at + 5] = z;
}

/** Widens the joints' `corners` (least x, y, z, then greatest) by a member's vertices, and adds up their weights. */
function gather({ mesh, joints: positionOf }: Member, corners: Float32Array, totals: Float64Array): void {
  const { skin, positions, bounds } = mesh;
  if (!skin) {
    for (const corner of bounds ? [bounds.min, bounds.max] : []) include(corners, positionOf[0] * 6, ...corner);
    return;
  }
  const { offsets, joints, weights } = skin.influences;
  for (let vertex = 0; vertex < offsets.length - 1; vertex++) {
    const x = positions[vertex * 3];
    const y = positions[vertex * 3 + 1];
    const z = positions[vertex * 3 + 2];
    if (!Number.isFinite(x + y + z)) continue;
    for (let at = offsets[vertex], end = offsets[vertex + 1]; at < end; at++) {
      const joint = positionOf[joints[at]];
      include(corners, joint * 6, x, y, z);
      totals[joint] += weights[at];
    }
  }
}

export class Reach {
  /** The joint with the most weight, which decides whether the mesh is mirrored. */
  readonly mainJoint: number;
  /** The longest offset of each shape. */
  readonly shapes: number[] = [];
  /** The joints that move a vertex, and for each the centre and the half size of its box in mesh space. */
  readonly joints: number[] = [];
  readonly #boxes: number[] = [];
  readonly #bulge: number;

  constructor(members: readonly Member[], jointCount: number) {
    const corners = new Float32Array(jointCount * 6);
    for (let at = 0; at < corners.length; at++) corners[at] = at % 6 < 3 ? Infinity : -Infinity;
    const totals = new Float64Array(jointCount);
    for (const member of members) {
      gather(member, corners, totals);
      for (const [at, shape] of shapesOf(member.mesh).entries())
        this.shapes[member.firstShape + at] = longestOffset(shape.positionOffsets);
    }
    this.mainJoint = totals.reduce((best, total, joint) => (total > totals[best] ? joint : best), 0);
    this.#bulge = members.some(({ mesh }) => mesh.skin?.dualQuaternionWeights) ? DUAL_QUATERNION_BULGE : 1;
    for (let joint = 0, at = 0; joint < jointCount; joint++, at += 6) {
      if (corners[at] > corners[at + 3]) continue;
      this.joints.push(joint);
      for (let axis = at; axis < at + 3; axis++) this.#boxes.push((corners[axis] + corners[axis + 3]) / 2);
      for (let axis = at; axis < at + 3; axis++) this.#boxes.push((corners[axis + 3] - corners[axis]) / 2);
    }
  }

  /** The farthest that the shapes can move a vertex, with the weights from `first` on. */
  slack(weights: ArrayLike<number>, first = 0): number {
    const { shapes } = this;
    let slack = 0;
    for (let shape = 0; shape < shapes.length; shape++) slack += Math.abs(weights[first + shape]) * shapes[shape];
    return slack;
  }

  /** Sets `out` to a box around every vertex, for the skin matrices that start at `matrices[first]`. */
  enclose(out: Box3, matrices: Float32Array, first: number, slack: number): Box3 {
    const joints = this.joints;
    const boxes = this.#boxes;
    let left = Infinity;
    let bottom = Infinity;
    let back = Infinity;
    let right = -Infinity;
    let top = -Infinity;
    let front = -Infinity;
    // Written out, because a crowd runs it for every joint of every character in every frame.
    for (let i = 0, box = 0; i < joints.length; i++, box += 6) {
      const at = first + joints[i] * 16;
      const x = boxes[box];
      const y = boxes[box + 1];
      const z = boxes[box + 2];
      const width = boxes[box + 3] + slack;
      const height = boxes[box + 4] + slack;
      const depth = boxes[box + 5] + slack;
      let middle = matrices[at] * x + matrices[at + 4] * y + matrices[at + 8] * z + matrices[at + 12];
      let half =
        Math.abs(matrices[at]) * width + Math.abs(matrices[at + 4]) * height + Math.abs(matrices[at + 8]) * depth;
      if (middle - half < left) left = middle - half;
      if (middle + half > right) right = middle + half;
      middle = matrices[at + 1] * x + matrices[at + 5] * y + matrices[at + 9] * z + matrices[at + 13];
      half =
        Math.abs(matrices[at + 1]) * width + Math.abs(matrices[at + 5]) * height + Math.abs(matrices[at + 9]) * depth;
      if (middle - half < bottom) bottom = middle - half;
      if (middle + half > top) top = middle + half;
      middle = matrices[at + 2] * x + matrices[at + 6] * y + matrices[at + 10] * z + matrices[at + 14];
      half =
        Math.abs(matrices[at + 2]) * width + Math.abs(matrices[at + 6]) * height + Math.abs(matrices[at + 10]) * depth;
      if (middle - half < back) back = middle - half;
      if (middle + half > front) front = middle + half;
    }
    out.min.set(left, bottom, back);
    out.max.set(right, top, front);
    if (this.#bulge === 1 || out.isEmpty()) return out;
    return out.expandByScalar(((this.#bulge - 1) * out.min.distanceTo(out.max)) / 2);
  }
}

const reaches = new WeakMap<Mesh, Reach>();

export function reachOf(mesh: Mesh): Reach {
  const reach = reaches.get(mesh) ?? new Reach([alone(mesh)], mesh.skin?.joints.length ?? 1);
  reaches.set(mesh, reach);
  return reach;
}
