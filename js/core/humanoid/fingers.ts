// Tells a hand's fingers apart: by their names, by their numbers, or by where they lie.
import { FINGERS, type Finger, fingerBones, type Humanoid, type Side } from "./bones.js";
import { boneScore, gap, isTip, positionOf } from "./evidence.js";
import { add, angleBetween, best, ORIGIN, subtract, unit } from "./geometry.js";
import type { Rig } from "./rig.js";

/** A finger's joints, from the hand outwards. */
type Chain = number[];

const isFinger = (part: string | undefined): part is Finger => FINGERS.includes(part as Finger);

/** Follows each branch of the hand along its largest child. A joint that several fingers share belongs to the palm. */
function chainsBelow(rig: Rig, palm: number, depth = 0): Chain[] {
  const { tree, labels } = rig;
  const bonesBelow = (node: number): number[] =>
    tree
      .children(node)
      .filter((child) => !isTip(rig, child) && boneScore(rig, child) >= -1 && labels[child].part !== "Other")
      // A helper that lies on a finger's joint and takes half of its turn leads nowhere.
      .filter(
        (child) => !isFinger(labels[node].part) || gap(rig, node, child) > 0.01 * gap(rig, tree.parents[node], node),
      );
  const fleshBelow = (node: number): number => tree.descendants(node).filter((at) => rig.flesh[at] > 0).length;
  return bonesBelow(palm).flatMap((first) => {
    // A joint that is named for one finger holds only that finger's helpers.
    const forks = !isFinger(labels[first].part) && bonesBelow(first).filter((child) => tree.size(child) > 1).length > 1;
    // A palm is a joint or two deep.
    if (forks && depth < 2) return chainsBelow(rig, first, depth + 1);
    const chain: Chain = [];
    // No finger has more than a metacarpal, three joints and a helper or two.
    for (let node: number | undefined = first; node !== undefined && chain.length < 7; ) {
      chain.push(node);
      node = best(bonesBelow(node), (child) => rig.flesh[child] + fleshBelow(child) + tree.size(child) / 100);
    }
    const fleshy = chain.filter((node) => rig.flesh[node] > 0);
    return [fleshy.length >= 3 ? fleshy : chain];
  });
}

/** Without the metacarpal, which starts near the wrist and is longer than the way to it. */
function fromKnuckle(rig: Rig, hand: number, chain: Chain): Chain {
  const [first, second] = chain;
  if (second === undefined) return chain;
  const [before, own] = [gap(rig, hand, first), gap(rig, first, second)];
  const isMetacarpal = rig.labels[first].metacarpal || chain.length > 4 || own > (chain.length > 3 ? 1 : 10) * before;
  return isMetacarpal ? chain.slice(1) : chain;
}

/** Biped counts from 0 at the thumb, and Rokoko from 1. */
function byNumber(rig: Rig, chains: Chain[]): [Finger, Chain][] {
  const numbered = chains.flatMap((chain) => {
    const number = rig.labels[chain[0]].fingerNumber;
    return number === undefined ? [] : [{ number, chain }];
  });
  const numbers = new Set(numbered.map(({ number }) => number));
  if (numbers.size < numbered.length || (!numbers.has(0) && numbers.size < 5)) return [];
  return numbered.flatMap(({ number, chain }) => {
    const finger = FINGERS[numbers.has(0) ? number : number - 1];
    return finger ? [[finger, chain]] : [];
  });
}

/** The thumb starts nearest the wrist and points away from the others, which follow in order of distance from it. */
function byShape(rig: Rig, hand: number, chains: Chain[], knownThumb: Chain | undefined): [Finger, Chain][] {
  const knuckle = (chain: Chain): number => fromKnuckle(rig, hand, chain)[0];
  const heading = (chain: Chain) => unit(subtract(positionOf(rig, chain[1] ?? chain[0]), positionOf(rig, hand)));
  const mean = chains.map(heading).reduce(add, ORIGIN);
  const thumbness = (chain: Chain): number =>
    angleBetween(heading(chain), mean) - Math.log(gap(rig, hand, knuckle(chain)) + Number.MIN_VALUE);
  const thumb = knownThumb ?? (chains.length > 1 ? best(chains, thumbness) : undefined);
  const others = chains.filter((chain) => chain !== thumb);
  if (thumb)
    others.sort((a, b) => gap(rig, thumb[1] ?? thumb[0], knuckle(a)) - gap(rig, thumb[1] ?? thumb[0], knuckle(b)));
  const fingers = others.slice(0, 4).map((chain, i): [Finger, Chain] => [FINGERS[i + 1], chain]);
  return thumb ? [["Thumb", thumb], ...fingers] : fingers;
}

export function findFingers(rig: Rig, side: Side, hand: number): Humanoid {
  const fleshOf = (chain: Chain): number => chain.filter((node) => rig.flesh[node] > 0).length;
  const chains = chainsBelow(rig, hand).sort((a, b) => fleshOf(b) - fleshOf(a) || b.length - a.length);
  // Beside a named thumb, the number in "Finger_01" counts a finger's joints.
  const hasThumb = chains.some(([first]) => rig.labels[first].part === "Thumb");
  const fingers = new Map<Finger, Chain>(hasThumb ? [] : byNumber(rig, chains));
  const unnamed: Chain[] = [];
  for (const chain of chains) {
    const finger = chain.map((node) => rig.labels[node].part).find(isFinger);
    if (finger && !fingers.has(finger)) fingers.set(finger, chain);
    // A lone joint with no telling name is more likely a socket for a prop.
    else if (!finger && (chain.length > 1 || rig.labels[chain[0]].part === "Finger")) unnamed.push(chain);
  }
  if ([...fingers.keys()].every((finger) => finger === "Thumb")) {
    const thumb = fingers.get("Thumb");
    const candidates = unnamed.filter((chain) => chain !== thumb).slice(0, FINGERS.length);
    for (const [finger, chain] of byShape(rig, hand, candidates, thumb)) fingers.set(finger, chain);
  } else if (!fingers.has("Middle")) {
    // Low-polygon hands have a thumb, an index finger, and one "finger" for all the rest.
    const taken = [...fingers.values()];
    const rest = unnamed.find((chain) => !taken.includes(chain) && rig.labels[chain[0]].part === "Finger");
    if (rest) fingers.set("Middle", rest);
  }
  const found: Humanoid = {};
  for (const [finger, chain] of fingers) {
    const joints = finger === "Thumb" ? chain : fromKnuckle(rig, hand, chain);
    fingerBones(side, finger).forEach((bone, i) => {
      found[bone] = joints[i];
    });
  }
  return found;
}
