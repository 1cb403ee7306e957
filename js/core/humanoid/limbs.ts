// Finds the arms and legs. The best chains are paired, and the best pairs are tried together as a body, so no one
// name or measure decides.
import type { Vec3 } from "../types.js";
import { type Humanoid, SIDES, type Side } from "./bones.js";
import { ARMS, highest, LEGS, type Limb, type LimbKind, rankLimbs } from "./chains.js";
import { CLEAR_SIGN, gap, likeness, nameScore, type Proportion, positionOf } from "./evidence.js";
import { angleBetween, best, cross, DEGREE, dot, length, midpoint, subtract, unit, Z } from "./geometry.js";
import type { Rig } from "./rig.js";

interface Pair {
  limbs: [Limb, Limb];
  /** The node that holds both. */
  fork: number;
  score: number;
}

// Each over a leg's length.
const TORSO: Proportion = [0.66, 1.35];
const ARM_LENGTH: Proportion = [0.68, 1.3];
/** One side over the other. Skeletons that were fitted to an actor differ by a few percent. */
const SYMMETRY: Proportion = [1, 1.04];

/** It bounds the search, and leaves room for a control rig's copies and for several figures. */
const MOST_PAIRS = 16;

function areApart({ tree }: Rig, { joints: a }: Limb, { joints: b }: Limb): boolean {
  return !tree.holds(a[0], b[0]) && !tree.holds(b[0], a[0]) && a[1] !== b[1] && a[2] !== b[2];
}

function pairOf(rig: Rig, kind: LimbKind, a: Limb, b: Limb): Pair {
  const { tree } = rig;
  const fork = tree.common(a.joints[0], b.joints[0]);
  let score = a.score + b.score + likeness(gap(rig, a.joints[0], b.joints[0]) / a.length, kind.width);
  score += likeness(a.upperLength / b.upperLength, SYMMETRY);
  score += likeness((a.length - a.upperLength) / (b.length - b.upperLength), SYMMETRY);
  // Twins are equally far from their fork, with at most a collar bone and a helper on the way.
  const depth = tree.depth(a.joints[0]);
  score -= Math.abs(depth - tree.depth(b.joints[0])) / 2 + Math.max(0, depth - tree.depth(fork) - 3) / 2;
  return { limbs: [a, b], fork, score };
}

function pairUp(rig: Rig, kind: LimbKind, limbs: Limb[]): Pair[] {
  const pairs: Pair[] = [];
  for (let i = 0; i < limbs.length; i++) {
    for (let k = i + 1; k < limbs.length; k++) {
      const a = limbs[i];
      const b = limbs[k];
      const alike = (a.length < 1.2 * b.length && b.length < 1.2 * a.length) || a.named + b.named >= 4;
      if (alike && !(a.side && a.side === b.side) && areApart(rig, a, b)) pairs.push(pairOf(rig, kind, a, b));
    }
  }
  // A few for each fork, or the variants of one good pair would crowd out all others.
  const counts = new Map<number, number>();
  const varied = highest(pairs, pairs.length).filter(({ fork }) => {
    counts.set(fork, (counts.get(fork) ?? 0) + 1);
    return (counts.get(fork) ?? 0) <= MOST_PAIRS / 4;
  });
  return varied.slice(0, MOST_PAIRS);
}

const jointsOf = (rig: Rig, { limbs }: Pair, joint: number): Vec3[] =>
  limbs.map(({ joints }) => positionOf(rig, joints[joint]));

function centreOf(rig: Rig, pair: Pair, joint: number): Vec3 {
  const [a, b] = jointsOf(rig, pair, joint);
  return midpoint(a, b);
}

/** How well two arms and two legs make one body. */
function bodyScore(rig: Rig, arms: Pair, legs: Pair): number {
  const { tree } = rig;
  if (!arms.limbs.every((arm) => legs.limbs.every((leg) => areApart(rig, arm, leg)))) return Number.NEGATIVE_INFINITY;
  const leg = legs.limbs[0].length;
  const torso = subtract(centreOf(rig, arms, 0), centreOf(rig, legs, 0));
  // The spine grows from the hips, or from a node just above them.
  const stepsUp = tree.depth(legs.fork) - tree.depth(tree.common(arms.fork, legs.fork));
  const descent = Math.min(Math.max(0, stepsUp - 1), CLEAR_SIGN) + (tree.holds(arms.fork, legs.fork) ? 1 : 0);
  const upright = dot(unit(torso), rig.up);
  return likeness(length(torso) / leg, TORSO) + likeness(arms.limbs[0].length / leg, ARM_LENGTH) + upright - descent;
}

/** A four-legged animal has our joints. It is modelled standing square, with a level back and four limbs down. */
function standsOnAllFours(rig: Rig, arms: Pair, legs: Pair): boolean {
  const spine = subtract(centreOf(rig, arms, 0), centreOf(rig, legs, 0));
  const [fore, hind] = [arms, legs].map((pair) => {
    const [tops, ends] = [jointsOf(rig, pair, 0), jointsOf(rig, pair, 2)];
    return tops.map((top, i) => subtract(ends[i], top));
  });
  // A mocap frame may have hands on the floor, but never this evenly.
  const isSquare = [fore, hind].every(([a, b]) => Math.abs(angleBetween(a, spine) - angleBetween(b, spine)) < DEGREE);
  const hangs = (limb: Vec3): boolean => dot(unit(limb), rig.up) < -0.7 && Math.abs(dot(unit(limb), unit(spine))) < 0.7;
  return isSquare && [...fore, ...hind].every(hangs);
}

/** Positive when the first leg is the left one: knees bend backwards and feet point forwards, in any pose. */
function leftnessOfFirst(rig: Rig, legs: Pair): number {
  const [first, second] = jointsOf(rig, legs, 0);
  const sideways = unit(subtract(first, second));
  // With straight legs and no toes, all that is left is the habit of facing +Z.
  let leftness = 0.02 * dot(sideways, cross(rig.up, Z));
  for (const { joints } of legs.limbs) {
    const [hip, knee, ankle] = joints.map((node) => positionOf(rig, node));
    const shin = unit(subtract(ankle, knee));
    leftness += dot(sideways, cross(unit(subtract(knee, hip)), shin));
    const toe = best(rig.tree.descendants(joints[2]), (node) => gap(rig, joints[2], node));
    if (toe !== undefined) leftness -= dot(sideways, cross(shin, unit(subtract(positionOf(rig, toe), ankle))));
  }
  return leftness;
}

/** Puts the left limb first: by names, or else by the sign of `leftness`. */
function orderSides({ limbs }: Pair, leftness: () => number): void {
  const [a, b] = limbs;
  if (a.side || b.side ? a.side === "right" || b.side === "left" : leftness() < 0) limbs.reverse();
}

function orderBothSides(rig: Rig, arms: Pair, legs: Pair): void {
  const agreement = (): number => {
    const [[armA, armB], [legA, legB]] = [jointsOf(rig, arms, 0), jointsOf(rig, legs, 0)];
    return dot(subtract(armA, armB), subtract(legA, legB));
  };
  orderSides(legs, () => leftnessOfFirst(rig, legs));
  orderSides(arms, agreement);
}

function assign(humanoid: Humanoid, { parts }: LimbKind, side: Side, limb: Limb | undefined): void {
  limb?.joints.forEach((node, i) => {
    humanoid[`${side}${parts[i]}`] = node;
  });
}

/** Whether shape alone is good enough: each measure may be a spread or two off, but not all of them. */
function looksHuman(rig: Rig, arms: Pair, legs: Pair): boolean {
  const shapeOf = ({ limbs: [a, b] }: Pair, kind: LimbKind): number =>
    likeness(gap(rig, a.joints[0], b.joints[0]) / a.length, kind.width) +
    likeness(gap(rig, a.joints[1], a.joints[2]) / gap(rig, a.joints[0], a.joints[1]), kind.ratio) +
    likeness(a.length / b.length, SYMMETRY);
  const misnamed = (pair: Pair, { parts }: LimbKind): boolean =>
    pair.limbs.some(({ joints }) => joints.every((node, i) => nameScore(rig, node, parts[i]) < 0));
  const shape = shapeOf(arms, ARMS) + shapeOf(legs, LEGS) + bodyScore(rig, arms, legs);
  return shape > -3 * CLEAR_SIGN && !misnamed(arms, ARMS) && !misnamed(legs, LEGS);
}

export interface LimbSearch {
  /** All twelve joints of a body. Failing that, those of the limbs that are named as such. */
  found: Humanoid;
  /** Whether the names bear the shape out. */
  named: boolean;
  onAllFours: boolean;
}

/** `given` has the joints that are already known. */
export function findLimbs(rig: Rig, given: Humanoid): LimbSearch {
  const [armLimbs, legLimbs] = rankLimbs(rig, given);
  const legPairs = pairUp(rig, LEGS, legLimbs);
  const bodies = pairUp(rig, ARMS, armLimbs).flatMap((arms) => legPairs.map((legs) => ({ arms, legs })));
  const body = best(bodies, ({ arms, legs }) => arms.score + legs.score + bodyScore(rig, arms, legs));

  const found: Humanoid = {};
  if (body) {
    const { arms, legs } = body;
    const named = [...arms.limbs, ...legs.limbs].every((limb) => limb.named >= 2);
    const onAllFours = Object.keys(given).length === 0 && standsOnAllFours(rig, arms, legs);
    if (named || looksHuman(rig, arms, legs)) {
      orderBothSides(rig, arms, legs);
      SIDES.forEach((side, i) => {
        if (!onAllFours) assign(found, ARMS, side, arms.limbs[i]);
        assign(found, LEGS, side, legs.limbs[i]);
      });
      return { found, named, onAllFours };
    }
  }
  for (const side of SIDES) {
    const isNamedLimb = (limb: Limb): boolean => limb.side === side && limb.named === 3;
    assign(found, ARMS, side, armLimbs.find(isNamedLimb));
    assign(found, LEGS, side, legLimbs.find(isNamedLimb));
  }
  return { found, named: true, onAllFours: false };
}
