// Judges whether a figure stands straight in a pose, and which way it then faces.
import {
  across,
  aim,
  angleBetween,
  cross,
  DEGREE,
  dot,
  nearestAxis,
  scale,
  subtract,
  unit,
  X,
  Y,
} from "../humanoid/geometry.js";
import type { Posture } from "../humanoid/rig.js";
import type { Quaternion, Vec3 } from "../types.js";
import { centre, type Limb, leftwards, line, type Skeleton, torsoOf } from "./skeleton.js";

/** The axis that a direction is within this angle of; else the direction itself. */
export function snapped(direction: Vec3, within: number): Vec3 {
  const axis = nearestAxis(direction);
  return angleBetween(direction, axis) < within ? axis : unit(direction);
}

/** The greatest angle between a bone and the mirror image of its twin. */
function asymmetry(posture: Posture, [left, right]: Limb[], sideways: Vec3): number {
  const angles = [0, 1].map((bone) => {
    const [a, b] = [left, right].map(({ joints }) => line(posture, joints[bone], joints[bone + 1]));
    return angleBetween(a, subtract(b, scale(sideways, 2 * dot(b, sideways))));
  });
  return Math.max(...angles);
}

/**
 * Whether the pose is neutral enough to measure others from. A bind pose gets more slack, since the skin was modelled
 * in it: a crouching creature's neutral pose is a crouch.
 */
export function standsStraight(skeleton: Skeleton, posture: Posture, isBindPose: boolean): boolean {
  const { arms, legs, humanoid } = skeleton;
  const slack = (isBindPose ? 40 : 16) * DEGREE;
  const sideways = unit(leftwards(posture, legs));
  const torso = torsoOf(posture, skeleton);
  const head = humanoid.head === undefined ? torso : subtract(posture(humanoid.head).position, centre(posture, legs));
  const faults = [
    asymmetry(posture, legs, sideways),
    // An actor's T-pose is less even in the arms, and they matter less, since a bent elbow shows its own plane.
    asymmetry(posture, arms, sideways) / 2,
    angleBetween(sideways, leftwards(posture, arms)),
    angleBetween(torso, head),
    angleBetween(torso, subtract(centre(posture, legs), centre(posture, legs, 2))),
    // Knees are often modelled a little bent, for the sake of IK.
    ...legs.map(
      ({ joints: [hip, knee, ankle] }) => angleBetween(line(posture, hip, knee), line(posture, knee, ankle)) / 2,
    ),
  ];
  return faults.every((angle) => angle < slack);
}

/** The body's frame while it stands. Nobody's joints are plumb, so an axis of the world that is near is the vertical. */
export function standingFrame(skeleton: Skeleton, posture: Posture): Quaternion {
  const up = snapped(subtract(centre(posture, skeleton.arms), centre(posture, skeleton.legs, 2)), 20 * DEGREE);
  return aim(Y, up, X, leftwards(posture, skeleton.legs));
}

/** The way that the figure faces at rest, or undefined when it is not upright then. */
export function facingAtRest(skeleton: Skeleton): Vec3 | undefined {
  const { rest, up } = skeleton.rig;
  const torso = torsoOf(rest, skeleton);
  if (angleBetween(torso, up) > 45 * DEGREE) return undefined;
  const front = across(cross(leftwards(rest, skeleton.legs), up), up);
  // A figure that holds its arms out was placed so on purpose. In a frame of some motion, the hips may just be turned.
  const [shoulder, elbow] = skeleton.arms[0].joints;
  const isPlaced =
    standsStraight(skeleton, rest, false) && angleBetween(line(rest, shoulder, elbow), torso) < 155 * DEGREE;
  return snapped(front, (isPlaced ? 5 : 90) * DEGREE);
}
