// Finds the arms and legs. Every chain of three joints is scored as an arm and as a leg, the best are paired, and the
// best pairs are tried together, so no one name or measure decides.
import type { Vec3 } from "../types.js";
import { ARM, type Humanoid, LEG, type LimbPart, SIDES, type Side } from "./bones.js";
import {
  boneScore,
  CLEAR_SIGN,
  gap,
  isNamed,
  isTip,
  likeness,
  nameScore,
  type Proportion,
  positionOf,
} from "./evidence.js";
import { angleBetween, best, cross, DEGREE, dot, length, midpoint, quantile, subtract, unit, Z } from "./geometry.js";
import type { Rig } from "./rig.js";

type Joints = readonly [upper: number, lower: number, end: number];

type Given = (number | undefined)[][];

interface Limb {
  joints: Joints;
  side: Side | undefined;
  length: number;
  upperLength: number;
  score: number;
  /** How many of its joints are named for their parts, or were given. */
  named: number;
}

interface Pair {
  limbs: [Limb, Limb];
  /** The node that holds both. */
  fork: number;
  score: number;
}

interface LimbKind {
  parts: readonly [LimbPart, LimbPart, LimbPart];
  /** The lower bone over the upper. */
  ratio: Proportion;
  /** The gap between the two limbs' first joints, over a limb's length. */
  width: Proportion;
}

const ARMS: LimbKind = { parts: ARM, ratio: [0.92, 1.2], width: [0.66, 1.35] };
const LEGS: LimbKind = { parts: LEG, ratio: [1, 1.2], width: [0.24, 1.6] };
// Each over a leg's length.
const TORSO: Proportion = [0.66, 1.35];
const ARM_LENGTH: Proportion = [0.68, 1.3];
/** One side over the other. Skeletons that were fitted to an actor differ by a few percent. */
const SYMMETRY: Proportion = [1, 1.04];

/** Character Creator and Rigify put at most two twist bones within a limb's bone; one more is allowed. */
const MOST_BETWEEN = 3;
/** These bound the search, and leave room for a control rig's copies of each limb and for a dozen figures. */
const MOST_LIMBS = 96;
const MOST_PAIRS = 16;
const MOST_NAMESAKES = 6;
/** A limb whose every name is lost falls this far behind its twin, and one that is further behind is not worth pairing. */
const MOST_BEHIND = 4 * CLEAR_SIGN;
/** Among more nodes than this, as in a factory, only joints and named parts are tried. */
const MOST_PLAIN_NODES = 2000;
/** A joint that the caller gave outweighs all other evidence. */
const GIVEN = 100;

/** A node's nearest ancestors, which may begin the bone that ends at it. */
function above({ tree }: Rig, node: number): number[] {
  const found: number[] = [];
  for (let at = tree.parents[node]; at >= 0 && found.length <= MOST_BETWEEN; at = tree.parents[at]) found.push(at);
  return found;
}

/** Against a bone that passes over other joints, unless they lie along it as twist bones do. */
function boneShapeScore(rig: Rig, from: number, to: number): number {
  if (rig.tree.parents[to] === from) return 0;
  if (!rig.tree.holds(from, to)) return -CLEAR_SIGN;
  let [score, path, last] = [0, 0, from];
  for (const node of rig.tree.between(from, to)) {
    score -= rig.labels[node].twist ? 0 : 0.4;
    path += gap(rig, last, node);
    last = node;
  }
  // A detour of a tenth is a bend of about 50 degrees, which is a joint in its own right.
  const detour = (path + gap(rig, last, to)) / gap(rig, from, to) - 1;
  return score - Math.min(detour * 10 * CLEAR_SIGN, 2 * CLEAR_SIGN);
}

/** For each node, the longest way down from it along its bones. */
function reaches(rig: Rig, usable: Uint8Array): Float32Array {
  const { parents } = rig.tree;
  const reach = new Float32Array(parents.length);
  for (let node = parents.length - 1; node >= 0; node--) {
    const parent = parents[node];
    if (parent >= 0 && usable[node]) reach[parent] = Math.max(reach[parent], reach[node] + gap(rig, parent, node));
  }
  return reach;
}

/** The chains that hierarchy and shape suggest. */
function* chains(rig: Rig, usable: Uint8Array): Generator<Joints> {
  const { tree } = rig;
  // Every limb's bones are within a factor of two of each other, and longer than a quarter of a long bone, which no
  // finger's are. That spares scoring most chains.
  const bones = [...usable.keys()].filter((node) => usable[node] && usable[tree.parents[node]]);
  const shortest =
    quantile(
      bones.map((node) => gap(rig, tree.parents[node], node)),
      0.9,
    ) / 4;
  const isBalanced = (upper: number, lower: number, end: number): boolean => {
    const first = gap(rig, upper, lower);
    const second = gap(rig, lower, end);
    return first < 2 * second && second < 2 * first && Math.min(first, second) > shortest;
  };
  for (const end of bones) {
    for (const lower of above(rig, end))
      for (const upper of above(rig, lower))
        if (usable[lower] && usable[upper] && isBalanced(upper, lower, end)) yield [upper, lower, end];
  }
  // A foot that is its leg's IK target hangs from a node above the leg, whose chain then ends at the shin.
  for (let lower = 0; lower < usable.length; lower++) {
    const [tip] = tree.children(lower);
    if (!usable[lower] || tree.size(lower) > 2 || (tip !== undefined && !isTip(rig, tip))) continue;
    const line = above(rig, lower);
    const holders = line.length > 0 ? [...line, ...above(rig, line[line.length - 1])] : [];
    for (const end of holders.flatMap((holder) => tree.children(holder).slice(0, MOST_LIMBS))) {
      // A foot holds no more than its toes and their tip.
      if (!usable[end] || tree.size(end) > 3 || tree.holds(end, lower)) continue;
      if (tip === undefined ? !(rig.flesh[end] > 0 || tree.size(end) > 1) : !isAtTip(rig, lower, end)) continue;
      for (const upper of line) if (!tree.holds(upper, end) && isBalanced(upper, lower, end)) yield [upper, lower, end];
    }
  }
}

function isAtTip(rig: Rig, lower: number, end: number): boolean {
  return rig.tree.children(lower).some((tip) => isTip(rig, tip) && gap(rig, tip, end) < 0.1 * gap(rig, lower, tip));
}

/** For a hand or foot that does not hang from its limb: it should lie at the limb's tip, or at least in line with it. */
function looseEndScore(rig: Rig, joints: Joints): number {
  if (isAtTip(rig, joints[1], joints[2])) return 0.5;
  const [top, middle, end] = joints.map((node) => positionOf(rig, node));
  return -0.5 - Math.min(angleBetween(subtract(middle, top), subtract(end, middle)) / (15 * DEGREE), CLEAR_SIGN);
}

/** The chains that names suggest, however their joints are parented. */
function* namedChains(rig: Rig, { parts }: LimbKind, given: Given): Generator<Joints> {
  for (const [s, side] of SIDES.entries()) {
    const sided = [...rig.labels.keys()].filter((node) => rig.labels[node].side === side);
    const [uppers, lowers, ends] = parts.map((part, i) => {
      const node = given[s][i];
      if (node !== undefined) return [node];
      const named = sided.filter((at) => isNamed(rig, at, part));
      return named.sort((a, b) => boneScore(rig, b) - boneScore(rig, a)).slice(0, MOST_NAMESAKES);
    });
    for (const upper of uppers)
      for (const lower of lowers)
        for (const end of ends)
          if (!rig.tree.holds(lower, upper) && !rig.tree.holds(end, lower) && end !== upper) yield [upper, lower, end];
  }
}

/** `given` has the known joints of the left limb, and of the right. */
function scoreLimb(rig: Rig, kind: LimbKind, joints: Joints, reach: Float32Array, given: Given): Limb {
  const [upper, lower, end] = joints;
  const [first, second] = [gap(rig, upper, lower), gap(rig, lower, end)];
  const limb: Limb = { joints, side: undefined, length: first + second, upperLength: first, score: 0, named: 0 };
  let sideVotes = 0;
  joints.forEach((node, i) => {
    const givenSide = SIDES.find((_, side) => given[side][i] === node);
    const side = givenSide ?? rig.labels[node].side;
    if (side) sideVotes += (side === "left" ? 1 : -1) * (givenSide ? GIVEN : 1);
    if (givenSide || isNamed(rig, node, kind.parts[i])) limb.named++;
    limb.score += givenSide ? GIVEN : nameScore(rig, node, kind.parts[i]) + boneScore(rig, node);
  });
  if (SIDES.every((side) => joints.some((node) => rig.labels[node].side === side))) limb.score -= CLEAR_SIGN;
  if (sideVotes !== 0) limb.side = sideVotes > 0 ? "left" : "right";

  limb.score += likeness(second / first, kind.ratio) + boneShapeScore(rig, upper, lower);
  limb.score += rig.tree.holds(lower, end) ? boneShapeScore(rig, lower, end) : looseEndScore(rig, joints);
  // Limbs are a figure's longest chains, and little comes after them: a hand or a foot is under half their length.
  limb.score += 2 * Math.log(limb.length) - CLEAR_SIGN * Math.min(1, Math.max(0, reach[end] / limb.length - 0.5));
  // A thumb may hang beside the hand, which reaches further.
  if (rig.tree.holds(lower, end) && second + reach[end] < 0.9 * reach[lower]) limb.score -= 1;
  const fingers = rig.tree.children(end).filter((child) => rig.tree.size(child) > 1).length;
  if (fingers > 1) limb.score += Math.min(fingers, 4) * (kind === ARMS ? 0.5 : -0.25);
  return limb;
}

function highest<T extends { score: number }>(items: T[], count: number): T[] {
  const scored = items.filter(({ score }) => Number.isFinite(score));
  return scored.sort((a, b) => b.score - a.score).slice(0, count);
}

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
  const isSmall = rig.kinds.length <= MOST_PLAIN_NODES;
  const usable = Uint8Array.from(rig.kinds, (kind, node) =>
    Number(kind === "joint" || rig.flesh[node] > 0 || (kind === "empty" && isSmall) || !!rig.labels[node].part),
  );
  const reach = reaches(rig, usable);
  const shaped = [...chains(rig, usable)];
  const [armLimbs, legLimbs] = [ARMS, LEGS].map((kind) => {
    const known = SIDES.map((side) => kind.parts.map((part) => given[`${side}${part}`]));
    const named = [...namedChains(rig, kind, known)];
    // Once some chains have the right names, those that are named as other things cannot win.
    const isRival = (joints: Joints): boolean =>
      named.length === 0 || joints.reduce((sum, node, i) => sum + nameScore(rig, node, kind.parts[i]), 0) >= 0;
    const distinct = new Map([...shaped.filter(isRival), ...named].map((joints) => [joints.join(), joints]));
    const limbs = Array.from(distinct.values(), (joints) => scoreLimb(rig, kind, joints, reach, known));
    const ranked = highest(limbs, MOST_LIMBS);
    // A given joint puts its limb far ahead, which says nothing of the others.
    return ranked.filter(({ score }) => score > ranked[0].score - MOST_BEHIND || ranked[0].score > GIVEN / 2);
  });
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
