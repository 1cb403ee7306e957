// Works out each joint's anatomical frame within the joint's own: the one that is the identity in a T-pose facing +Z,
// with the palms down and the feet flat. Two figures are posed alike when these frames are turned alike.
//
// A limb's frame follows from its joints in any pose. The trunk's, the head's and the feet's are the body's own frame
// in a pose in which the figure stands; without such a pose, they are a mean over its motion.
import { FINGERS, fingerBones } from "../humanoid/bones.js";
import {
  across,
  add,
  aim,
  angleBetween,
  best,
  clamp,
  cross,
  DEGREE,
  dot,
  inverse,
  length,
  meanRotation,
  multiply,
  nearestAxis,
  ORIGIN,
  rotate,
  scale,
  swing,
  turnAbout,
  turnBetween,
  unit,
  unrotate,
  X,
  Y,
  Z,
} from "../humanoid/geometry.js";
import type { Posture } from "../humanoid/rig.js";
import type { Quaternion, Vec3 } from "../types.js";
import { type Limb, leftwards, line, type Skeleton, torsoOf } from "./skeleton.js";
import { standingFrame } from "./stance.js";

/** A bone's anatomical frame in the world in one pose, and how far to trust it against other poses. */
type Estimate = (posture: Posture) => [frame: Quaternion, weight: number];

/** Keeps a mean defined when no pose deserves any trust. */
const LEAST_WEIGHT = 1e-6;
/** The necks of common rigs lean forward by 6 to 17 degrees, and their collar bones sweep back by 0 to 26. */
const NECK: Vec3 = [0, 1, 0.2];
const COLLAR_SWEEP: Vec3 = [0, 0, -0.15];
/** A back in a clip that never leaves a crouch, and a shoulder from which the arm hangs throughout. */
const MOST_LASTING_BEND = 50 * DEGREE;
const MOST_LASTING_SHRUG = 20 * DEGREE;
/** An elbow that was modelled bending further than this from the front would wring the shoulder's skin in most poses. */
const MOST_MODELLED_ROLL = 40 * DEGREE;
/** As a share of a leg. A shorter bone of the back may point anywhere. */
const SHORTEST_BONE = 0.02;

export class Anatomy {
  readonly #skeleton: Skeleton;
  readonly #postures: readonly Posture[];
  readonly #stands: boolean;
  readonly #bodies: Map<Posture, ReturnType<Estimate>>;
  readonly #frames = new Map<number, Quaternion>();
  /** Whether the rig's joints have an axis along each bone, or along the body, as nearly all do. */
  #hasTidyAxes = false;

  /** `postures` is one pose in which the figure stands, or else frames of its motion. */
  constructor(skeleton: Skeleton, postures: readonly Posture[], stands: boolean) {
    this.#skeleton = skeleton;
    this.#postures = postures;
    this.#stands = stands;
    this.#bodies = new Map(postures.map((posture) => [posture, this.#estimateBody(posture)]));
    for (const leg of skeleton.legs) this.#fitLimb(leg, -1);
    for (const arm of skeleton.arms) this.#fitLimb(arm, 1);
    this.#hasTidyAxes = this.#areAxesTidy();
    this.#fitTrunk();
    for (const leg of skeleton.legs) this.#fitFoot(leg);
    for (const arm of skeleton.arms) this.#fitHand(arm);
  }

  /** In the node's own frame. */
  frame(node: number): Quaternion {
    return this.#frames.get(node) as Quaternion;
  }

  /** In the world. */
  frameIn(posture: Posture, node: number): Quaternion {
    return multiply(posture(node).rotation, this.frame(node));
  }

  #areAxesTidy(): boolean {
    const { arms, legs } = this.#skeleton;
    const framesOf = ({ joints }: Limb): Quaternion[] => joints.slice(0, 2).map((node) => this.frame(node));
    // Riggers roll a bone as they like, and spread the legs by up to 15 degrees.
    const isAlongBone = (bone: Vec3): boolean => angleBetween(bone, nearestAxis(bone)) < 3 * DEGREE;
    return (
      [...arms, ...legs].every((limb) => framesOf(limb).every((frame) => isAlongBone(rotate(frame, limb.axis)))) ||
      legs.flatMap(framesOf).every((frame) => turnBetween(frame, tidied(frame)) < 15 * DEGREE)
    );
  }

  /** A mean over a motion is biased by that motion, so within `doubt` of it the joint's own axes are believed. */
  #fit(node: number | undefined, doubt: number, estimate: Estimate, postures = this.#postures): void {
    if (node === undefined) return;
    const estimates = postures.map(estimate);
    const frame = meanRotation(
      estimates.map(([world], i) => multiply(inverse(postures[i](node).rotation), world)),
      estimates.map(([, weight]) => weight + LEAST_WEIGHT),
    );
    const isNear = !this.#stands && this.#hasTidyAxes && turnBetween(frame, tidied(frame)) < doubt;
    this.#frames.set(node, isNear ? tidied(frame) : frame);
  }

  #body(posture: Posture): ReturnType<Estimate> {
    return this.#bodies.get(posture) as ReturnType<Estimate>;
  }

  #estimateBody(posture: Posture): ReturnType<Estimate> {
    const skeleton = this.#skeleton;
    if (this.#stands) return [standingFrame(skeleton, posture), 1];
    const sideways = add(unit(leftwards(posture, skeleton.legs)), unit(leftwards(posture, skeleton.arms)));
    return [aim(Y, torsoOf(posture, skeleton), X, sideways), this.#neutrality(posture)];
  }

  /** From a node to another as the rest pose has it, in the first one's own frame. */
  #own(from: number, to: number): Vec3 {
    const { rest } = this.#skeleton.rig;
    return unrotate(rest(from).rotation, line(rest, from, to));
  }

  /** From a node to one below it, as the rest pose has it, since that gives the translations that are played. */
  #bone(posture: Posture, from: number, to: number): Vec3 {
    if (!this.#skeleton.rig.tree.holds(from, to)) return line(posture, from, to);
    return rotate(posture(from).rotation, this.#own(from, to));
  }

  /** A frame that is `parent`, swung until its axis lies along `direction`. */
  #continue(parent: Quaternion, axis: Vec3, direction: Vec3): Quaternion {
    return multiply(swing(rotate(parent, axis), direction), parent);
  }

  /** `bendSign` is 1 for an elbow, which bends to the front, and -1 for a knee. */
  #fitLimb({ joints: [upper, lower, end], axis }: Limb, bendSign: number): void {
    this.#fit(upper, 0, (posture) => {
      const [first, second] = [this.#bone(posture, upper, lower), line(posture, lower, end)];
      const usualFront = rotate(this.#continue(this.#body(posture)[0], axis, first), Z);
      const bentFront = scale(unit(across(second, first)), bendSign);
      const bend = angleBetween(first, second);
      // A slight bend may point anywhere. A standing figure's knees face the front even if its legs are bowed.
      let trust = clamp((bend - 15 * DEGREE) / (20 * DEGREE), 0, 1);
      if (this.#stands && (bendSign < 0 || dot(usualFront, bentFront) < -0.2)) trust = 0;
      if (this.#stands) trust = Math.min(trust, MOST_MODELLED_ROLL / angleBetween(usualFront, bentFront));
      const front = add(scale(usualFront, 1 - trust), scale(bentFront, trust));
      return [aim(axis, first, Z, front), 0.01 + trust * Math.sin(bend)];
    });
    this.#fit(lower, 0, (posture) => [
      this.#continue(this.frameIn(posture, upper), axis, this.#bone(posture, lower, end)),
      1,
    ]);
  }

  /** Near 1 in a pose that is upright, straight and untwisted, and falling fast away from it. */
  #neutrality(posture: Posture): number {
    const { rig, arms, legs } = this.#skeleton;
    const torso = torsoOf(posture, this.#skeleton);
    const thighs = legs.map(({ joints }) => unit(line(posture, joints[1], joints[0]))).reduce(add);
    const faults =
      angleBetween(torso, rig.up) +
      angleBetween(torso, thighs) +
      angleBetween(leftwards(posture, arms), leftwards(posture, legs));
    return Math.exp(-faults / (15 * DEGREE));
  }

  #fitTrunk(): void {
    const { hips, spine, neck, humanoid, arms, legs, rig } = this.#skeleton;
    this.#fit(hips, 30 * DEGREE, (posture) => {
      const [body, weight] = this.#body(posture);
      return [aim(X, leftwards(posture, legs), Y, rotate(body, Y)), weight];
    });
    const { head } = humanoid;
    const back = [...spine, ...neck];
    back.forEach((node, i) => {
      this.#fitToBone(node, back[i + 1] ?? head, i < spine.length ? Y : NECK, MOST_LASTING_BEND);
    });
    for (const { side, joints, axis } of arms)
      this.#fitToBone(humanoid[`${side}Shoulder`], joints[0], add(axis, COLLAR_SWEEP), MOST_LASTING_SHRUG);
    if (head === undefined) return;
    // People keep their heads level while the body leans.
    this.#fit(head, 35 * DEGREE, (posture) => {
      const [body, weight] = this.#body(posture);
      const isUpright = !this.#stands && dot(rotate(body, Y), rig.up) > 0.5;
      return [isUpright ? aim(Y, rig.up, X, rotate(body, X)) : body, weight];
    });
    // A head may look aside throughout a clip, but its joint nearly always has the axes of the one below.
    const below = tidied(this.frame(back.at(-1) ?? hips));
    if (!this.#stands && this.#hasTidyAxes && turnBetween(this.frame(head), below) < 55 * DEGREE)
      this.#frames.set(head, below);
    for (const node of [humanoid.leftEye, humanoid.rightEye, humanoid.jaw])
      this.#fit(node, 10 * DEGREE, (posture) => [this.frameIn(posture, head), 1]);
  }

  /**
   * For a joint of the back, the neck or a collar bone, whose bone usually points along `usual`. A clip may keep it bent
   * throughout, so the bone corrects the mean by up to `most`. Beyond that, the rig is just built so.
   */
  #fitToBone(node: number | undefined, next: number | undefined, usual: Vec3, most: number): void {
    if (node === undefined) return;
    this.#fit(node, 0, (posture) => this.#body(posture));
    const bone = next === undefined ? ORIGIN : this.#own(node, next);
    if (this.#stands || length(bone) < SHORTEST_BONE * this.#skeleton.legLength) return;
    const mean = this.frame(node);
    let frame = this.#continue(mean, usual, bone);
    if (this.#hasTidyAxes && turnBetween(frame, tidied(frame)) < 40 * DEGREE)
      frame = this.#continue(tidied(frame), usual, bone);
    const share = Math.min(1, most / turnBetween(mean, frame));
    this.#frames.set(node, meanRotation([mean, frame], [1 - share, share]));
  }

  /** The child that is furthest away, which shows where a joint at the end of a chain points. */
  #furthestChild(node: number, atLeast: number): number | undefined {
    const { tree, rest, kinds } = this.#skeleton.rig;
    const gapTo = (child: number): number => (kinds[child] === "mesh" ? 0 : length(line(rest, node, child)));
    const child = best(tree.children(node), gapTo);
    return child !== undefined && gapTo(child) > atLeast ? child : undefined;
  }

  #fitFoot({ joints: [thigh, shin, foot], side }: Limb): void {
    const { humanoid, legLength, rig, legs } = this.#skeleton;
    const toes = humanoid[`${side}Toes`];
    const ahead = toes ?? this.#furthestChild(foot, 0.05 * legLength);
    const heightOf = (posture: Posture, node: number): number => dot(posture(node).position, rig.up) / legLength;
    const lowest = Math.min(
      ...this.#postures.flatMap((posture) => legs.map(({ joints }) => heightOf(posture, joints[2]))),
    );
    // In a motion, a foot is most likely flat when the ankle is lowest, under an upright shin.
    const flatness = (posture: Posture): number =>
      Math.exp(
        -(heightOf(posture, foot) - lowest) / 0.02 - angleBetween(line(posture, foot, shin), rig.up) / (15 * DEGREE),
      );

    this.#fit(foot, 12 * DEGREE, (posture) => {
      const leg = this.frameIn(posture, shin);
      let up = this.#stands ? rotate(this.#body(posture)[0], Y) : rig.up;
      // Legs that are spread wide, as at the zero pose of many BVH files, tilt the feet with them.
      const splay = Math.asin(clamp(Math.abs(dot(rotate(this.frameIn(posture, thigh), X), up)), 0, 1));
      if (this.#stands ? splay > 14 * DEGREE : dot(rotate(leg, Y), up) < 0.7) up = rotate(leg, Y);
      const toeward = ahead === undefined ? ORIGIN : this.#bone(posture, foot, ahead);
      const front = across(toeward, up);
      const isAhead = length(front) > 0.3 * length(toeward) && dot(unit(front), rotate(leg, Z)) > 0.5;
      const frame = aim(Y, up, Z, isAhead ? front : cross(rotate(leg, X), up));
      if (this.#stands || !isAhead) return [frame, flatness(posture)];
      // A flat foot's toe joint lies between about 5 and 45 degrees below its ankle; a motion may never show one.
      const slope = angleBetween(up, toeward) - 90 * DEGREE;
      return [multiply(frame, turnAbout(X, slope - clamp(slope, 5 * DEGREE, 45 * DEGREE))), flatness(posture)];
    });
    this.#fit(toes, 15 * DEGREE, (posture) => [this.frameIn(posture, foot), flatness(posture)]);
  }

  #fitHand(arm: Limb): void {
    const { humanoid } = this.#skeleton;
    const { joints, axis, side, lengths } = arm;
    const [, forearm, hand] = joints;
    const [thumb, ...fingers] = FINGERS.map((finger) =>
      fingerBones(side, finger).flatMap((bone) => humanoid[bone] ?? []),
    );
    // Some rigs have finger joints that lie at the wrist and say nothing.
    const tooShort = 0.05 * lengths[1];
    const knuckles = fingers.flatMap(([knuckle]) => knuckle ?? []);
    const middle = fingers[1][0] ?? knuckles[0] ?? (thumb.length > 0 ? undefined : this.#furthestChild(hand, tooShort));

    this.#fit(hand, knuckles.length > 0 ? 0 : 25 * DEGREE, (posture) => {
      const reach = middle === undefined ? ORIGIN : this.#bone(posture, hand, middle);
      const arm = this.frameIn(posture, forearm);
      const isAhead = length(reach) > tooShort && (knuckles.length > 0 || dot(unit(reach), rotate(arm, axis)) > 0.7);
      const usual = isAhead ? this.#continue(arm, axis, reach) : arm;
      const along = rotate(usual, axis);
      const [first, last] = [knuckles[0], knuckles.at(-1)];
      const width = last === undefined ? ORIGIN : across(line(posture, last, first), along);
      if (length(width) > tooShort) return [aim(axis, along, Z, width), 1];
      // A thumb lies about 30 degrees from the front towards the palm, but so roughly that it only mends a gross error.
      const toThumb = thumb.length > 0 ? across(line(posture, hand, thumb[1] ?? thumb[0]), along) : ORIGIN;
      const byThumb = multiply(aim(axis, along, Z, toThumb), turnAbout(X, -30 * DEGREE));
      const isGross = length(toThumb) > tooShort && (!this.#stands || turnBetween(usual, byThumb) > 50 * DEGREE);
      return [isGross ? byThumb : usual, 1];
    });
    for (const chain of [thumb, ...fingers]) this.#fitFinger(arm, chain);
  }

  #fitFinger({ joints, axis, lengths }: Limb, chain: number[]): void {
    chain.forEach((node, i) => {
      const parent = chain[i - 1] ?? joints[2];
      const next = chain[i + 1] ?? this.#furthestChild(node, 0.01 * lengths[1]);
      // With no tip to go by, a joint is taken to have its parent's axes if its parent has its grandparent's.
      const isAlike = i > 1 && turnBetween(this.frame(chain[i - 2]), this.frame(parent)) < 10 * DEGREE;
      const estimate: Estimate = (posture) => {
        const inherited = this.frameIn(posture, parent);
        const guess = isAlike ? multiply(posture(node).rotation, this.frame(parent)) : inherited;
        const bone = next === undefined ? ORIGIN : this.#bone(posture, node, next);
        return [this.#continue(inherited, axis, length(bone) > 0 ? bone : rotate(guess, axis)), 1];
      };
      // Fingers hardly roll, so any one pose shows as much as all.
      this.#fit(node, 0, estimate, this.#postures.slice(0, 1));
    });
  }
}

/** The nearest frame whose axes all lie along the joint's own. */
function tidied(frame: Quaternion): Quaternion {
  const up = nearestAxis(rotate(frame, Y));
  return aim(Y, up, X, nearestAxis(across(rotate(frame, X), up)));
}
