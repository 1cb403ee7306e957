// From a Raycaster's hit to the node or joint that it belongs to.
import type { Skin } from "rigreel";
import { type Intersection, type Mesh, type Object3D, Triangle, Vector3 } from "three";
import { checkType } from "../../common/checks.js";

const pickers = new WeakMap<Object3D, (hit: Intersection) => number>();

/** Says which node a hit on the object, or below it, belongs to. */
export function setPicker(object: Object3D, pick: (hit: Intersection) => number): void {
  pickers.set(object, pick);
}

export function checkHit(hit: Intersection): void {
  if (!hit?.object?.isObject3D) throw new TypeError("hit must be an intersection from a Raycaster");
}

export function wantsJoint(options: { joint?: boolean }): boolean {
  checkType("options", options, "object");
  const { joint = false } = options;
  checkType("joint", joint, "boolean");
  return joint;
}

/** The node of a hit on something in `group`, or -1. */
export function pickNode(group: Object3D, hit: Intersection): number {
  let object: Object3D | null = hit.object;
  while (object && object.parent !== group) object = object.parent;
  return (object && pickers.get(object)?.(hit)) ?? -1;
}

/** The vertices that a hit lies between. */
export function cornersOf({ object, face, index = 0 }: Intersection): number[] {
  return face ? [face.a, face.b, face.c] : [(object as Mesh).geometry?.index?.getX(index) ?? index];
}

/** A hit's share of each of its corners. Older versions of Three.js do not record it. */
export function sharesAt(hit: Intersection): Vector3 {
  const { object, face, point, barycoord } = hit;
  if (barycoord || !face) return barycoord ?? new Vector3(1, 0, 0);
  const [a, b, c] = cornersOf(hit).map((vertex) => (object as Mesh).getVertexPosition(vertex, new Vector3()));
  const local = point.clone().applyMatrix4(object.matrixWorld.clone().invert());
  return new Triangle(a, b, c).getBarycoord(local, new Vector3()) ?? new Vector3(1, 0, 0);
}

/** The node that drives the joint with the most weight at a point between these vertices; -1 is the mesh's own. */
export function heaviestJoint(skin: Skin, corners: readonly number[], shares: Vector3): number {
  const { offsets, joints, weights } = skin.influences;
  const totals = new Map<number, number>();
  for (const [corner, vertex] of corners.entries()) {
    for (let at = offsets[vertex]; at < offsets[vertex + 1]; at++) {
      totals.set(joints[at], (totals.get(joints[at]) ?? 0) + weights[at] * shares.getComponent(corner));
    }
  }
  const [heaviest] = [...totals].reduce((best, entry) => (entry[1] > best[1] ? entry : best));
  return skin.joints[heaviest];
}
