// A humanoid as chains of nodes, with the joints that VRM has no names for: a long spine's, and the twist bones.
import { ARM, type Humanoid, LEG, SIDES, type Side } from "../humanoid/bones.js";
import { isTip } from "../humanoid/evidence.js";
import { across, distance, dot, length, midpoint, scale, subtract, X, Y } from "../humanoid/geometry.js";
import type { Posture, Rig } from "../humanoid/rig.js";
import type { Vec3 } from "../types.js";

/** A joint within a limb's bone, at a share of its length. */
export interface TwistJoint {
  node: number;
  along: number;
  /** Whether the rest of the limb hangs from it. */
  inChain: boolean;
}

export interface Limb {
  side: Side;
  /** The upper bone, the lower bone, and the hand or foot. */
  joints: [number, number, number];
  /** The way that its bones point in their anatomical frames. */
  axis: Vec3;
  /** Of the upper and the lower bone. */
  lengths: [number, number];
  twists: [TwistJoint[], TwistJoint[]];
}

export interface Skeleton {
  rig: Rig;
  humanoid: Humanoid;
  hips: number;
  /** From above the hips to the chest, and from there to below the head. Either may be empty. */
  spine: number[];
  neck: number[];
  /** The left one first. */
  arms: Limb[];
  legs: Limb[];
  /** From the hip joint to the ankle. It is the unit of every tolerance. */
  legLength: number;
}

/** More joints than this in a spine or a neck, or twist bones in a limb's bone, just follow their parents. */
const MOST_IN_CHAIN = 16;
const MOST_TWISTS = 5;

/** The known joints and the nodes between them, from below `from` to above `to`. */
function chainThrough({ tree }: Rig, from: number, known: (number | undefined)[], to: number | undefined): number[] {
  const joints = known.filter((node) => node !== undefined);
  const chain = joints.flatMap((node, i) => [...tree.between(joints[i - 1] ?? from, node), node]);
  if (to !== undefined && joints.length > 0) chain.push(...tree.between(joints[joints.length - 1], to));
  return chain.length > MOST_IN_CHAIN ? joints : [...new Set(chain)];
}

/** `spare` has the nodes that play no other part, and loses those that are taken. */
function twistsOf(rig: Rig, from: number, to: number, isUpper: boolean, spare: Set<number>): TwistJoint[] {
  const posture = rig.bind ?? rig.rest;
  const start = posture(from).position;
  const bone = subtract(posture(to).position, start);
  const inChain = rig.tree.between(from, to);
  // Biped hangs its twist bones beside the limb, so a name counts wherever it is.
  const named = [...spare].filter((node) => rig.labels[node].twist && !rig.labels[node].control);
  const nameless = rig.tree.children(from).filter((node) => rig.flesh[node] > 0 && !rig.labels[node].part);
  const twists: TwistJoint[] = [];
  for (const node of new Set([...inChain, ...named, ...nameless])) {
    const offset = subtract(posture(node).position, start);
    const along = dot(offset, bone) / dot(bone, bone);
    // One at the knee or the elbow begins the lower bone.
    const isOnBone =
      length(across(offset, bone)) < 0.15 * length(bone) && along > -0.1 && along < (isUpper ? 0.95 : 1.05);
    const isBeyond = rig.tree.holds(to, node) || rig.tree.holds(node, from);
    if (!isOnBone || isBeyond || isTip(rig, node) || twists.length === MOST_TWISTS || !spare.delete(node)) continue;
    twists.push({ node, along: Math.min(Math.max(along, 0), 1), inChain: inChain.includes(node) });
  }
  return twists;
}

/** `humanoid` has all the required bones. */
export function skeletonOf(rig: Rig, humanoid: Humanoid): Skeleton {
  const hips = humanoid.hips as number;
  const { spine: low, chest, upperChest, neck: neckBase, head } = humanoid;
  const taken = new Set(Object.values(humanoid));
  const isFree = (node: number, ...own: (number | undefined)[]): boolean => own.includes(node) || !taken.has(node);
  const spine = chainThrough(rig, hips, [low, chest, upperChest], neckBase).filter((node) =>
    isFree(node, low, chest, upperChest),
  );
  const neck = chainThrough(rig, rig.tree.parents[neckBase ?? hips], [neckBase], head).filter(
    (node) => isFree(node, neckBase) && !spine.includes(node),
  );
  const spare = new Set(rig.tree.parents.keys());
  for (const node of [...taken, ...spine, ...neck]) spare.delete(node);

  const limb = (side: Side, parts: typeof ARM | typeof LEG, axis: Vec3): Limb => {
    const [upper, lower, end] = parts.map((part) => humanoid[`${side}${part}`] as number);
    const gap = (a: number, b: number): number => distance(rig.rest(a).position, rig.rest(b).position);
    return {
      side,
      joints: [upper, lower, end],
      axis,
      lengths: [gap(upper, lower), gap(lower, end)],
      twists: [twistsOf(rig, upper, lower, true, spare), twistsOf(rig, lower, end, false, spare)],
    };
  };
  const arms = SIDES.map((side) => limb(side, ARM, side === "left" ? X : scale(X, -1)));
  const legs = SIDES.map((side) => limb(side, LEG, scale(Y, -1)));
  const legLength = legs.reduce((sum, { lengths }) => sum + lengths[0] + lengths[1], 0) / 2;
  return { rig, humanoid, hips, spine, neck, arms, legs, legLength };
}

/** From one node to another. */
export const line = (posture: Posture, from: number, to: number): Vec3 =>
  subtract(posture(to).position, posture(from).position);

/** Half way between a joint of the left limb and the same joint of the right. */
export const centre = (posture: Posture, [left, right]: Limb[], joint = 0): Vec3 =>
  midpoint(posture(left.joints[joint]).position, posture(right.joints[joint]).position);

/** From the right limb's first joint to the left one's. */
export const leftwards = (posture: Posture, [left, right]: Limb[]): Vec3 =>
  line(posture, right.joints[0], left.joints[0]);

/** From between the thighs to between the shoulders. */
export const torsoOf = (posture: Posture, { arms, legs }: Skeleton): Vec3 =>
  subtract(centre(posture, arms), centre(posture, legs));
