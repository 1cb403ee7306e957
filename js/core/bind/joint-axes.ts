// Finds the joints whose axes differ between the two files by more than the rig's convention, and by how much.
import {
  add,
  angleBetween,
  best,
  cross,
  DEGREE,
  inverse,
  length,
  multiply,
  quaternionAt,
  rotate,
  scale,
  subtract,
  swing,
  turnAbout,
  turnBetween,
  unit,
  unrotate,
} from "../humanoid/geometry.js";
import type { Posture } from "../humanoid/rig.js";
import { evenTimes } from "../retarget/times.js";
import type { Quaternion, Vec3 } from "../types.js";
import type { Convention } from "./convention.js";
import { DRIVES_TRANSFORM, type Pairing, type SharedBone } from "./pairing.js";

/** For each such node of the target, its frame in the frame of its counterpart. */
export type JointAxes = Map<number, Quaternion>;

/** Other proportions turn the bones of a hand or a pelvis by up to about 30 degrees; other axes, by 45 or more. */
const OTHER_AXES = 37 * DEGREE;
/** Two poses or frames that differ by less than this are the same one, rounded or touched up. */
const ALIKE = 3 * DEGREE;

/** An arm with all its fingers. */
const MOST_IN_LIMB = 32;

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

function misfit(bones: SharedBone[], frame: Quaternion): number {
  return mean(bones.map(({ own, theirs }) => angleBetween(rotate(frame, own), theirs)));
}

/** Turns a frame until the bones agree, and no further: the roll about a lone bone stays as it is. */
function fitted(bones: SharedBone[], start: Quaternion): Quaternion {
  if (bones.length === 1) return multiply(swing(rotate(start, bones[0].own), bones[0].theirs), start);
  let frame = start;
  // Each round takes out a third or more of what bones that fan out can show.
  for (let round = 0; round < 20 && bones.length > 0; round++) {
    const torques = bones.map(({ own, theirs }) => cross(unit(rotate(frame, own)), unit(theirs)));
    const torque = scale(torques.reduce(add), 1 / bones.length);
    frame = multiply(turnAbout(torque, length(torque)), frame);
  }
  // What is left after the best fit is a difference of proportions, and a slight gain may be no more than that.
  return misfit(bones, frame) < misfit(bones, start) / 2 ? frame : start;
}

/** One try at all the joints, from a pose of each figure. */
class Comparison {
  readonly axes: JointAxes = new Map();
  /** How far the two poses were found to differ, summed over the joints. */
  strain = 0;
  readonly #pairing: Pairing;
  readonly #convention: Convention;
  readonly #bones: Map<number, SharedBone[]>;
  readonly #postures: [own: Posture, theirs: Posture];

  constructor(
    pairing: Pairing,
    convention: Convention,
    bones: Map<number, SharedBone[]>,
    postures: [Posture, Posture],
  ) {
    this.#pairing = pairing;
    this.#convention = convention;
    this.#bones = bones;
    this.#postures = postures;
  }

  /** The node's frame if its joint is bent alike in the two poses, and the node above it has the frame `upperFrame`. */
  #posed(node: number, upperFrame: Quaternion): Quaternion {
    const { target, source, sources, uppers, anchors } = this.#pairing;
    const upper = uppers[node];
    if (upper < 0 || anchors[node] < 0) {
      const theirs = multiply(this.#convention.toTarget.rotation, source.rest(sources[node]).rotation);
      return multiply(inverse(theirs), target.rest(node).rotation);
    }
    const [own, theirs] = this.#postures;
    const joint = (posture: Posture, from: number, to: number): Quaternion =>
      multiply(inverse(posture(from).rotation), posture(to).rotation);
    return multiply(inverse(joint(theirs, sources[upper], sources[node])), upperFrame, joint(own, upper, node));
  }

  /** A bone cannot show a roll about itself. But a joint that was merely posed would have taken its children along. */
  #isRolled(node: number, frame: Quaternion): boolean {
    const { rotation } = this.#convention;
    const bones = this.#bones.get(node) ?? [];
    const isUndone = ({ to }: SharedBone): boolean => turnBetween(this.#posed(to, frame), rotation) < 3 * ALIKE;
    return bones.length > 0 && misfit(bones, frame) < 3 * ALIKE && bones.every(isUndone);
  }

  /** The same where its children are rolled too: the limb below it then lies alike in the two poses only by that frame. */
  #isRolledWithLimb(node: number, frame: Quaternion): boolean {
    const { sources } = this.#pairing;
    const [own, theirs] = this.#postures;
    const limb = [...(this.#bones.get(node) ?? [])];
    for (const { to } of limb)
      if (limb.length < MOST_IN_LIMB) limb.push(...(this.#bones.get(to) ?? []).slice(0, MOST_IN_LIMB));
    const seen = (posture: Posture, top: number, from: number, to: number): Vec3 =>
      unrotate(posture(top).rotation, subtract(posture(to).position, posture(from).position));
    const bones = limb.map(({ from, to }) => ({
      from,
      to,
      own: seen(own, node, from, to),
      theirs: seen(theirs, sources[node], sources[from], sources[to]),
    }));
    const [rolled, plain] = [misfit(bones, frame), misfit(bones, this.#convention.rotation)];
    // Not a joint with its own bones alone, whose angles may just be another figure's.
    return limb.some(({ from }) => from !== node) && rolled < ALIKE && plain > ALIKE + 2 * rolled;
  }

  /** `isForeign` doubts every joint, and `trustsTip` says where the poses can be believed with no bone to go by. */
  run(isForeign: boolean, trustsTip: (node: number) => boolean): this {
    const { target, sources, uppers, anchors, drives } = this.#pairing;
    const usual = this.#convention.rotation;
    sources.forEach((other, node) => {
      const isMoved = drives[node] & DRIVES_TRANSFORM || anchors[node] >= 0;
      if (other < 0 || !(isForeign || (isMoved && target.kinds[node] === "joint"))) return;
      const bones = this.#bones.get(node) ?? [];
      const upperFrame = this.axes.get(uppers[node]);
      const posed = this.#posed(node, upperFrame ?? usual);
      if (!isForeign && turnBetween(posed, usual) < 3 * ALIKE && misfit(bones, usual) < 3 * ALIKE) return;
      const frame = fitted(bones, posed);
      const isOther =
        isForeign ||
        misfit(bones, usual) > OTHER_AXES ||
        this.#isRolledWithLimb(node, frame) ||
        (turnBetween(frame, usual) > OTHER_AXES &&
          turnBetween(posed, usual) > OTHER_AXES &&
          (upperFrame !== undefined || this.#isRolled(node, posed) || (bones.length === 0 && trustsTip(node))));
      if (!isOther) return;
      this.axes.set(node, frame);
      this.strain += turnBetween(posed, frame);
    });
    return this;
  }
}

/** Whether the source's rest rotation of a node is just where a motion of that node starts or ends. */
function restsOnAFrame({ source, clip }: Pairing, node: number): boolean {
  const { rotations } = source.scene.bake(clip, { times: evenTimes(clip, 5), nodes: [node], channels: ["rotations"] });
  const rest = quaternionAt(source.restRotations, node * 4);
  const atRest = [0, 1, 2, 3, 4].map((frame) => turnBetween(quaternionAt(rotations, frame * 4), rest) < ALIKE / 10);
  return (atRest[0] || atRest[4]) && atRest.includes(false);
}

export function findJointAxes(pairing: Pairing, convention: Convention): JointAxes {
  const { target, source, sources, bones } = pairing;
  const bonesFrom = new Map<number, SharedBone[]>();
  for (const bone of bones) {
    if (bonesFrom.has(bone.from)) bonesFrom.get(bone.from)?.push(bone);
    else bonesFrom.set(bone.from, [bone]);
  }
  const inJoints = bones.map((bone) => misfit([bone], convention.rotation));
  const inWorld = mean(
    bones.map(({ from, own, theirs }) => {
      const theirTurn = multiply(convention.toTarget.rotation, source.rest(sources[from]).rotation);
      return angleBetween(rotate(target.rest(from).rotation, own), rotate(theirTurn, theirs));
    }),
  );
  // The rig as a whole has other axes if its bones agree far better in the world than in their joints, or if, whatever
  // the poses, a third of them disagree: with world-aligned joints against bone-aligned ones, all but the spine's do.
  const isForeign =
    (mean(inJoints) > ALIKE && inWorld < mean(inJoints) / 3) ||
    inJoints.filter((angle) => angle > OTHER_AXES).length > bones.length / 3;
  const trustsTip = (node: number): boolean =>
    bones.length > 0 && inWorld < ALIKE && !restsOnAFrame(pairing, sources[node]);
  const compare = (own: Posture, theirs: Posture): Comparison =>
    new Comparison(pairing, convention, bonesFrom, [own, theirs]).run(isForeign, trustsTip);

  const atRest = compare(target.rest, source.rest);
  if (atRest.strain < ALIKE && inWorld < ALIKE) return atRest.axes;
  // A rest pose may be any frame of a motion, so the bind poses may be the better match.
  const others = [
    target.bind && compare(target.bind, source.rest),
    source.bind && compare(target.rest, source.bind),
    target.bind && source.bind && compare(target.bind, source.bind),
  ];
  const found = [atRest, ...others].filter((one): one is Comparison => one !== undefined);
  // Where poses differ they hide a roll, so of those that fit, the best is the one that shows most.
  const scoreOf = ({ strain, axes: { size } }: Comparison): number => (strain <= ALIKE * size ? size : -strain / size);
  return (best(found, scoreOf) ?? atRest).axes;
}
