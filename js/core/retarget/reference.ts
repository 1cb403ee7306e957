// Finds a pose in which a figure stands straight, from which its others can be measured.
import { show } from "../checks.js";
import { compose, type Placement, relative } from "../humanoid/geometry.js";
import { type Posture, postureOf, type Rig } from "../humanoid/rig.js";
import type { Clip, Quaternion } from "../types.js";
import type { Skeleton } from "./skeleton.js";
import { hasFeetAhead, holdsArmsOut, isSymmetric, standsStraight } from "./stance.js";
import { posturesOf } from "./times.js";
import type { ReferencePose } from "./types.js";

export interface Reference {
  posture: Posture;
  /** Whether it lies where the file has the figure, so that its feet may be on the world's floor. */
  isPlaced: boolean;
}

/** The rotation that a node has in its parent when its angles are zero. */
export type JointOrients = (node: number) => Quaternion;

export function givenReference(rig: Rig, option: string, pose: ReferencePose | undefined): Reference | undefined {
  if (pose === undefined) return undefined;
  if (pose === "rest") return { posture: rig.rest, isPlaced: true };
  if (pose === "bind") {
    if (!rig.bind) throw new RangeError(`${option} is "bind", but that scene has no skin with a bind pose`);
    return { posture: rig.bind, isPlaced: false };
  }
  if (!pose?.worldMatrices) throw new TypeError(`${option} must be "bind", "rest" or a pose, got ${show(pose)}`);
  if (pose.scene.nodes !== rig.scene.nodes) throw new RangeError(`${option} is a pose of another scene`);
  return { posture: postureOf(pose.worldMatrices.slice()), isPlaced: true };
}

/**
 * The pose with all the body's angles at zero. Maya, MotionBuilder and Mixamo make that the pose in which the figure was
 * rigged, so it outlasts a rest pose that is some frame.
 */
function zeroPosture({ rig, hips, legs, arms }: Skeleton, orients: JointOrients): Posture {
  const { rest, tree } = rig;
  const top = tree.common(hips, ...[...legs, ...arms].map(({ joints }) => joints[0]));
  const placements: Placement[] = [];
  const posture: Posture = (node) => placements[node] ?? rest(node);
  for (const node of [top, ...tree.descendants(top)].filter((own) => own >= 0)) {
    const parent = tree.parents[node];
    placements[node] = compose(posture(parent), { ...relative(rest(parent), rest(node)), rotation: orients(node) });
  }
  return posture;
}

/** `clip` is a motion of the figure. */
export function findReference(
  skeleton: Skeleton,
  orients: JointOrients,
  clip: Clip | undefined,
): Reference | undefined {
  const { rig } = skeleton;
  if (rig.bind && standsStraight(skeleton, rig.bind, true)) return { posture: rig.bind, isPlaced: false };
  const stands = (posture: Posture): boolean => standsStraight(skeleton, posture, false);
  const atRest = stands(rig.rest) ? { posture: rig.rest, isPlaced: true } : undefined;
  if (atRest && isSymmetric(skeleton, rig.rest)) return atRest;

  const zero = zeroPosture(skeleton, orients);
  if (stands(zero) && hasFeetAhead(skeleton, zero)) return { posture: zero, isPlaced: false };
  if (!clip) return atRest;
  // Mocap often begins with a T-pose. Someone who merely stands about may be looking anywhere.
  const posture = [rig.rest, ...posturesOf(rig, clip, 1)].find(
    (own) => stands(own) && (holdsArmsOut(skeleton, own) || isSymmetric(skeleton, own)),
  );
  return posture && { posture, isPlaced: true };
}
