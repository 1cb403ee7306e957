// Lists the character's bones, and for each what to read from the source.
import { RR_BONE_GROUND, RR_BONE_HIPS } from "../generated/shared.js";
import {
  add,
  clamp,
  DEGREE,
  distance,
  inverse,
  multiply,
  ORIGIN,
  scale,
  subtract,
  turnAbout,
  unrotate,
  X,
} from "../humanoid/geometry.js";
import type { Quaternion, Vec3 } from "../types.js";
import type { Figure } from "./figure.js";
import { centre, type Limb } from "./skeleton.js";

// These three are the structs of src/play/retarget/plan.h, with what the planning needs besides.
export interface Reading {
  node: number;
  frame: Quaternion;
  aim?: { axis: Vec3; from: number; to: number };
}

export interface Bone {
  node: number;
  parent: number;
  offset: Vec3;
  blend: Blend;
}

export interface Twist {
  node: number;
  base: number;
  outer: number;
  inner: number;
  axis: Vec3;
  neutral: Quaternion;
  share: number;
}

/** A reading, another, and how far to go from the first to the second. */
type Blend = [number, number, number];

/** For each joint of a chain, where its middle lies between the chain's ends, from 0 to 1. */
function middles({ reference, hips, legs }: Figure, chain: number[], end: Vec3): number[] {
  const points = [...chain.map((node) => (node === hips ? centre(reference, legs) : reference(node).position)), end];
  const lengths = chain.map((_, i) => distance(points[i], points[i + 1]));
  const total = lengths.reduce((sum, own) => sum + own, 0) || 1;
  let before = 0;
  return lengths.map((own) => {
    before += own;
    return (before - own / 2) / total;
  });
}

/** The blend at `place` of readings that lie at rising `places`. */
function blendAt(readings: number[], places: number[], place: number): Blend {
  const next = places.findIndex((own) => own > place);
  if (next <= 0) return only(readings.at(next) as number);
  return [readings[next - 1], readings[next], (place - places[next - 1]) / (places[next] - places[next - 1])];
}

const only = (reading: number): Blend => [reading, reading, 0];

/** The spines of ordinary rigs lean within this of each other. A figure keeps as much of a stoop. */
const MOST_OWN_LEAN = 10 * DEGREE;

/** How far the shoulders are ahead of the thighs when every joint is neutral, as an angle. */
function leanOf({ anatomy, reference, hips, spine, arms, legs }: Figure): number {
  const points = [centre(reference, legs), ...spine.map((node) => reference(node).position), centre(reference, arms)];
  const [, y, z] = [hips, ...spine]
    .map((node, i) => unrotate(anatomy.frameIn(reference, node), subtract(points[i + 1], points[i])))
    .reduce(add);
  return Math.atan2(z, y);
}

export class BonePlan {
  readonly readings: Reading[] = [];
  /** Bone number RR_BONE_HIPS is the first, and the twists are numbered after the last. */
  readonly bones: Bone[] = [];
  readonly twists: Twist[] = [];
  readonly #target: Figure;
  readonly #source: Figure;
  /** Tilts the trunk, so that a hunched figure and an upright one do not lean too differently in one motion. */
  readonly #tilt: Quaternion;

  constructor(target: Figure, source: Figure) {
    this.#target = target;
    this.#source = source;
    const lean = leanOf(source) - leanOf(target);
    this.#tilt = turnAbout(X, lean - clamp(lean, -MOST_OWN_LEAN, MOST_OWN_LEAN));
    const hips = this.#tilted(this.#readHips());
    this.bones.push({ node: target.hips, parent: RR_BONE_GROUND, offset: ORIGIN, blend: only(hips) });
    const [chest, chestReading] = this.#addSpine(hips);
    this.#addNeck(chest, chestReading);
    for (const side of [0, 1]) this.#addLeg(side);
    for (const side of [0, 1]) this.#addArm(side, chest, chestReading);
    for (const kind of ["legs", "arms"] as const)
      for (const side of [0, 1]) this.#addTwists(target[kind][side], kind === "arms" ? source.arms[side] : undefined);
  }

  boneOf(node: number): number {
    return RR_BONE_HIPS + this.bones.findIndex((bone) => bone.node === node);
  }

  bone(number: number): Bone {
    return this.bones[number - RR_BONE_HIPS];
  }

  #read(node: number, aim?: Reading["aim"], frame = this.#source.anatomy.frame(node)): number {
    return this.readings.push({ node, frame, aim }) - 1;
  }

  /** Reads `carrier`, which turns with `node` and may add to it, in the anatomical frame of `node`. */
  #readThrough(carrier: number, node: number, aim: Reading["aim"]): number {
    const { reference, anatomy } = this.#source;
    return this.#read(carrier, aim, multiply(inverse(reference(carrier).rotation), anatomy.frameIn(reference, node)));
  }

  #tilted(reading: number): number {
    this.readings[reading].frame = multiply(this.readings[reading].frame, this.#tilt);
    return reading;
  }

  #add(node: number, parent: number, blend: Blend, offset?: Vec3): number {
    const { rig, anatomy, legs } = this.#target;
    const above = this.bone(parent).node;
    const origin = parent === RR_BONE_HIPS ? centre(rig.rest, legs) : rig.rest(above).position;
    offset ??= unrotate(anatomy.frameIn(rig.rest, above), subtract(rig.rest(node).position, origin));
    return RR_BONE_HIPS + this.bones.push({ node, parent, offset, blend }) - 1;
  }

  #readHips(): number {
    const { hips, legs, spine, rig } = this.#source;
    const [left, right] = legs.map(({ joints }) => joints[0]);
    // Daz and Character Creator tilt the thighs with a pelvis of their own, below the hips.
    const fork = rig.tree.common(left, right);
    const pelvis = rig.tree.holds(hips, fork) && !spine.includes(fork) ? fork : hips;
    return this.#readThrough(pelvis, hips, { axis: X, from: right, to: left });
  }

  /** Each joint turns as the source's back does at the same height. Gives the chest's bone and reading. */
  #addSpine(hips: number): [number, number] {
    const [own, theirs] = [this.#target, this.#source].map((figure) => {
      const places = middles(figure, [figure.hips, ...figure.spine], centre(figure.reference, figure.arms));
      // The last joint carries the shoulders, so it turns as the other's last does, unless it is the whole back.
      return figure.spine.length > 1 ? places.with(-1, 1) : places;
    });
    const readings = [hips, ...this.#source.spine.map((node) => this.#tilted(this.#read(node)))];
    let bone: number = RR_BONE_HIPS;
    this.#target.spine.forEach((node, i) => {
      bone = this.#add(node, bone, blendAt(readings, theirs, own[i + 1]));
    });
    return [bone, readings[readings.length - 1]];
  }

  #addNeck(chest: number, chestReading: number): void {
    const [own, theirs] = [this.#target, this.#source].map((figure) => {
      const end = figure.humanoid.head ?? figure.neck.at(-1) ?? figure.hips;
      return middles(figure, figure.neck, figure.reference(end).position);
    });
    const readings = [chestReading, ...this.#source.neck.map((node) => this.#read(node))];
    const [head, sourceHead] = [this.#target.humanoid.head, this.#source.humanoid.head];
    readings.push(sourceHead === undefined ? readings[readings.length - 1] : this.#read(sourceHead));
    let bone = chest;
    this.#target.neck.forEach((node, i) => {
      bone = this.#add(
        node,
        bone,
        own.length === theirs.length ? only(readings[i + 1]) : blendAt(readings, [0, ...theirs, 1], own[i]),
      );
    });
    if (head !== undefined) this.#add(head, bone, only(readings[readings.length - 1]));
  }

  /** Gives the bone of the hand or foot. */
  #addLimb(own: Limb, theirs: Limb, parent: number): number {
    const { axis } = own;
    const [upper, lower, end] = theirs.joints;
    // Where twist joints lie within the upper bone, the last of them has its whole roll.
    const rolled = theirs.twists[0].findLast(({ inChain }) => inChain)?.node ?? upper;
    const readings = [
      this.#readThrough(rolled, upper, { axis, from: upper, to: lower }),
      this.#read(lower, { axis, from: lower, to: end }),
      this.#read(end),
    ];
    return own.joints.reduce(
      (above, node, i) =>
        this.#add(node, above, only(readings[i]), i > 0 ? scale(axis, own.lengths[i - 1]) : undefined),
      parent,
    );
  }

  #addLeg(side: number): void {
    const leg = this.#target.legs[side];
    const foot = this.#addLimb(leg, this.#source.legs[side], RR_BONE_HIPS);
    const [toes, sourceToes] = [this.#target, this.#source].map(({ humanoid }) => humanoid[`${leg.side}Toes`]);
    if (toes === undefined) return;
    this.#add(toes, foot, sourceToes === undefined ? this.bone(foot).blend : only(this.#read(sourceToes)));
  }

  #addArm(side: number, chest: number, chestReading: number): void {
    const arm = this.#target.arms[side];
    const [collar, sourceCollar] = [this.#target, this.#source].map(({ humanoid }) => humanoid[`${arm.side}Shoulder`]);
    const read = (): Blend =>
      sourceCollar === undefined ? only(chestReading) : only(this.#tilted(this.#read(sourceCollar)));
    this.#addLimb(arm, this.#source.arms[side], collar === undefined ? chest : this.#add(collar, chest, read()));
  }

  /** Skin at the shoulder or hip stays with the body, and skin at the wrist or ankle turns with the hand or foot. */
  #addTwists({ joints, twists: [upperTwists, lowerTwists], axis }: Limb, sourceArm: Limb | undefined): void {
    const { anatomy, reference } = this.#target;
    const addTwist = (node: number, base: number, outer: number, inner: number, share: number): void => {
      const [from, to] = [outer, inner].map((bone) => anatomy.frameIn(reference, this.bone(bone).node));
      this.twists.push({ node, base, outer, inner, axis, neutral: multiply(inverse(from), to), share });
    };
    const upper = this.boneOf(joints[0]);
    const { parent } = this.bone(upper);
    // A joint that the rest of the limb hangs from has the roll of its far end.
    const chain = upperTwists.filter(({ inChain }) => inChain);
    if (chain.length > 0) addTwist(joints[0], upper, parent, upper, chain[0].along - 1);
    for (const twist of upperTwists) {
      const along = twist.inChain ? (chain[chain.indexOf(twist) + 1]?.along ?? 1) : twist.along;
      addTwist(twist.node, upper, parent, upper, along - 1);
    }
    for (const { node, along } of lowerTwists) addTwist(node, upper + 1, upper + 1, upper + 2, along);
    // A source with twist bones leaves all the roll to the wrist, which would wring a plain forearm's skin.
    if (lowerTwists.length === 0 && sourceArm?.twists[1].length)
      addTwist(joints[1], upper + 1, upper + 1, upper + 2, 0.5);
  }
}
