import { ARM, FINGERS, type Humanoid, LEG, type LimbPart, SIDES, type Side } from "./bones.js";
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
import { angleBetween, DEGREE, subtract } from "./geometry.js";
import type { Rig } from "./rig.js";

type Joints = readonly [upper: number, lower: number, end: number];

type Given = (number | undefined)[][];

export interface Limb {
  joints: Joints;
  side: Side | undefined;
  length: number;
  upperLength: number;
  score: number;
  /** How many of its joints are named for their parts, or were given. */
  named: number;
}

export interface LimbKind {
  parts: readonly [LimbPart, LimbPart, LimbPart];
  /** The lower bone over the upper. */
  ratio: Proportion;
  /** The gap between the two limbs' first joints, over a limb's length. */
  width: Proportion;
}

export const ARMS: LimbKind = { parts: ARM, ratio: [0.92, 1.2], width: [0.66, 1.35] };
export const LEGS: LimbKind = { parts: LEG, ratio: [1, 1.2], width: [0.24, 1.6] };

/** Character Creator and Rigify put at most two twist bones within a limb's bone; one more is allowed. */
const MOST_BETWEEN = 3;
/** These bound the search, and leave room for a control rig's copies of each limb and for a dozen figures. */
const MOST_LIMBS = 96;
const MOST_NAMESAKES = 6;
const MOST_SIBLINGS = 24;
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
  // Every limb's bones are within a factor of two of each other, which spares scoring most chains.
  const isBalanced = (upper: number, lower: number, end: number): boolean => {
    const first = gap(rig, upper, lower);
    const second = gap(rig, lower, end);
    return first < 2 * second && second < 2 * first;
  };
  for (let end = 0; end < usable.length; end++) {
    if (!usable[end]) continue;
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
    for (const end of holders.flatMap((holder) => tree.children(holder).slice(0, MOST_SIBLINGS))) {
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

export function highest<T extends { score: number }>(items: T[], count: number): T[] {
  const scored = items.filter(({ score }) => Number.isFinite(score));
  return scored.sort((a, b) => b.score - a.score).slice(0, count);
}

/** The likeliest arms, and the likeliest legs. `given` has the joints that are already known. */
export function rankLimbs(rig: Rig, given: Humanoid): Limb[][] {
  const isSmall = rig.kinds.length <= MOST_PLAIN_NODES;
  const usable = Uint8Array.from(rig.kinds, (kind, node) =>
    Number(kind === "joint" || rig.flesh[node] > 0 || (kind === "empty" && isSmall) || !!rig.labels[node].part),
  );
  const reach = reaches(rig, usable);
  const searches = [ARMS, LEGS].map((kind) => {
    const known = SIDES.map((side) => kind.parts.map((part) => given[`${side}${part}`]));
    return { kind, known, named: [...namedChains(rig, kind, known)] };
  });
  // Once some chains have the right names, those that are named as other things cannot win.
  const hasNames = searches.every(({ named }) => named.length > 0);
  const isDigit = (node: number): boolean => FINGERS.some((finger) => finger === rig.labels[node].part);
  const shaped = [...chains(rig, hasNames ? usable.map((is, node) => (isDigit(node) ? 0 : is)) : usable)];
  return searches.map(({ kind, known, named }) => {
    const isRival = (joints: Joints): boolean =>
      named.length === 0 || joints.reduce((sum, node, i) => sum + nameScore(rig, node, kind.parts[i]), 0) >= 0;
    const distinct = new Map([...shaped.filter(isRival), ...named].map((joints) => [joints.join(), joints]));
    const limbs = Array.from(distinct.values(), (joints) => scoreLimb(rig, kind, joints, reach, known));
    const ranked = highest(limbs, MOST_LIMBS);
    // A given joint puts its limb far ahead, which says nothing of the others.
    return ranked.filter(({ score }) => score > ranked[0].score - MOST_BEHIND || ranked[0].score > GIVEN / 2);
  });
}
