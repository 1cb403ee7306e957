// How names, skin and proportions speak for a node. Scores add up like logarithms of odds: 3 is a clear sign.
import type { Vec3 } from "../types.js";
import { distance } from "./geometry.js";
import type { Part } from "./names.js";
import type { Rig } from "./rig.js";

export const CLEAR_SIGN = 3;

/** A proportion of the human body, and the factor by which figures, cartoons among them, commonly stray from it. */
export type Proportion = readonly [usual: number, spread: number];

/** 0 at the usual value and -0.5 one spread away. It falls slowly further out, so that names can outvote it. */
export function likeness(value: number, [usual, spread]: Proportion): number {
  const spreads = Math.log(value / usual) / Math.log(spread);
  // A bone of no length has no proportions at all.
  return Number.isFinite(spreads) ? -2 * Math.log1p(spreads ** 2 / 4) : -10 * CLEAR_SIGN;
}

/** In the bind pose where there is one, since the rest pose may be any frame. */
export const positionOf = (rig: Rig, node: number): Vec3 => (rig.bind ?? rig.rest)(node).position;
export const gap = (rig: Rig, a: number, b: number): number => distance(positionOf(rig, a), positionOf(rig, b));

export function isNamed({ labels }: Rig, node: number, part: Part): boolean {
  return labels[node].part === part || labels[node].otherwise === part;
}

/** Whether it only marks the end of its parent: by its name, or as a leaf that moves no skin where others do. */
export function isTip(rig: Rig, node: number): boolean {
  if (rig.flesh[node] > 0) return false;
  const { tip, part } = rig.labels[node];
  return tip || (!part && rig.tree.size(node) === 1 && rig.flesh[rig.tree.parents[node]] > 0);
}

/** Whether any skin moves with it. */
export function carriesFlesh(rig: Rig, node: number): boolean {
  return rig.flesh[node] > 0 || rig.tree.descendants(node).some((below) => rig.flesh[below] > 0);
}

/** For or against its being a bone of the body at all. */
export function boneScore(rig: Rig, node: number): number {
  const { control, twist, tip } = rig.labels[node];
  const kind = rig.kinds[node] === "joint" ? 0 : rig.kinds[node] === "empty" ? -1 : -2;
  // Of a control rig and the skeleton that it drives, the one that moves the skin is wanted.
  if (rig.flesh[node] > 0) return 1.5 - (twist || control ? 2 : 0);
  return kind - (twist || control || tip ? CLEAR_SIGN : 0);
}

export function nameScore({ labels }: Rig, node: number, part: Part): number {
  const label = labels[node];
  if (label.part === undefined) return 0;
  return label.part === part ? CLEAR_SIGN : label.otherwise === part ? CLEAR_SIGN - 1 : -CLEAR_SIGN;
}
