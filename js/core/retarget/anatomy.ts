// Works out each joint's anatomical frame within the joint's own: the one that is the identity in a T-pose facing +Z,
// with the palms down and the feet flat. Two figures are posed alike when these frames are turned alike.
//
// A limb's frame follows from its joints in any pose. The trunk's, the head's and the feet's are the body's own frame
// in a pose in which the figure stands; without such a pose, they are a mean over its motion.
import { FINGERS, fingerBones, SIDES } from "../humanoid/bones.js";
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
    const legBones = skeleton.legs.flatMap(({ joints }) => joints.slice(0, 2));
    this.#hasTidyAxes = legBones.every((node) => turnBetween(this.frame(node), tidied(this.frame(node))) < 15 * DEGREE);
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

  #bodyFrame(posture: Posture): Quaternion {
    return this.#bodies.get(posture)?.[0] as Quaternion;
  }

  #estimateBody(posture: Posture): ReturnType<Estimate> {
    const skeleton = this.#skeleton;
    if (this.#stands) return [standingFrame(skeleton, posture), 1];
    const sideways = add(unit(leftwards(posture, skeleton.legs)), unit(leftwards(posture, skeleton.arms)));
    return [aim(Y, torsoOf(posture, skeleton), X, sideways), this.#neutrality(posture)];
  }

  /** From a node to one below it, as the rest pose has it, since that gives the translations that are played. */
  #bone(posture: Posture, from: number, to: number): Vec3 {
    const { rest, tree } = this.#skeleton.rig;
    if (!tree.holds(from, to)) return line(posture, from, to);
    return rotate(posture(from).rotation, unrotate(rest(from).rotation, line(rest, from, to)));
  }

  /** A frame that is `parent`, swung until its axis lies along `direction`. */
  #continue(parent: Quaternion, axis: Vec3, direction: Vec3): Quaternion {
    return multiply(swing(rotate(parent, axis), direction), parent);
  }

  /** `bendSign` is 1 for an elbow, which bends to the front, and -1 for a knee. */
  #fitLimb({ joints: [upper, lower, end], axis }: Limb, bendSign: number): void {
    this.#fit(upper, 0, (posture) => {
      const [first, second] = [this.#bone(posture, upper, lower), line(posture, lower, end)];
      const usualFront = rotate(this.#continue(this.#bodyFrame(posture), axis, first), Z);
      const bentFront = scale(unit(across(second, first)), bendSign);
      const bend = angleBetween(first, second);
      // A slight bend may point anywhere. A standing figure's knees face the front even if its legs are bowed.
      let trust = clamp((bend - 15 * DEGREE) / (20 * DEGREE), 0, 1);
      if (this.#stands && (bendSign < 0 || dot(usualFront, bentFront) < -0.2)) trust = 0;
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
    const { hips, spine, neck, humanoid, legs, rig } = this.#skeleton;
    const asBody: Estimate = (posture) => this.#bodies.get(posture) as ReturnType<Estimate>;
    this.#fit(hips, 30 * DEGREE, (posture) => {
      const [body, weight] = asBody(posture);
      return [aim(X, leftwards(posture, legs), Y, rotate(body, Y)), weight];
    });
    for (const node of spine) this.#fit(node, 30 * DEGREE, asBody);
    // A neck leans and a collar bone slopes, so their axes are often truly aslant.
    for (const node of [...neck, ...SIDES.map((side) => humanoid[`${side}Shoulder`])])
      this.#fit(node, 10 * DEGREE, asBody);
    const { head } = humanoid;
    if (head === undefined) return;
    // People keep their heads level while the body leans.
    this.#fit(head, 35 * DEGREE, (posture) => {
      const [body, weight] = asBody(posture);
      const isUpright = !this.#stands && dot(rotate(body, Y), rig.up) > 0.5;
      return [isUpright ? aim(Y, rig.up, X, rotate(body, X)) : body, weight];
    });
    for (const node of [humanoid.leftEye, humanoid.rightEye, humanoid.jaw])
      this.#fit(node, 10 * DEGREE, (posture) => [this.frameIn(posture, head), 1]);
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
      let up = this.#stands ? rotate(this.#bodyFrame(posture), Y) : rig.up;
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
