// Judges whether a figure stands straight in a pose, and which way it then faces.
import {
  across,
  aim,
  angleBetween,
  cross,
  DEGREE,
  dot,
  nearestAxis,
  rotate,
  scale,
  subtract,
  unit,
  X,
  Y,
  Z,
} from "../humanoid/geometry.js";
import type { Posture } from "../humanoid/rig.js";
import type { Quaternion, Vec3 } from "../types.js";
import { centre, type Limb, leftwards, line, type Skeleton, torsoOf } from "./skeleton.js";

/** The axis that a direction is within this angle of; else the direction itself. */
function snapped(direction: Vec3, within: number): Vec3 {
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
    // Knees are often modelled a little bent, for the sake of IK, and a beast's a lot.
    ...legs.map(
      ({ joints: [hip, knee, ankle] }) =>
        angleBetween(line(posture, hip, knee), line(posture, knee, ankle)) / (isBindPose ? 3 : 2),
    ),
  ];
  return faults.every((angle) => angle < slack);
}

/** Only a pose that was made so is this even; no actor's is. */
export function isSymmetric({ arms, legs }: Skeleton, posture: Posture): boolean {
  const sideways = unit(leftwards(posture, legs));
  return [arms, legs].every((limbs) => asymmetry(posture, limbs, sideways) < 2 * DEGREE);
}

/** As in a T- or an A-pose. Arms that hang are within 25 degrees of the body, and those that are busy are bent. */
export function holdsArmsOut(skeleton: Skeleton, posture: Posture): boolean {
  return skeleton.arms.every(({ joints: [shoulder, elbow, wrist] }) => {
    const upper = line(posture, shoulder, elbow);
    const isOut = angleBetween(upper, torsoOf(posture, skeleton)) < 155 * DEGREE;
    return isOut && angleBetween(upper, line(posture, elbow, wrist)) < 50 * DEGREE;
  });
}

/** Whether the toes lie ahead of the ankles, between a high heel's slope and level. */
export function hasFeetAhead(skeleton: Skeleton, posture: Posture): boolean {
  const slope = rotate(standingFrame(skeleton, posture), [0, -0.5, 0.87]);
  return skeleton.legs.every(({ joints: [, , foot], side }) => {
    const toes = skeleton.humanoid[`${side}Toes`];
    return toes === undefined || angleBetween(line(posture, foot, toes), slope) < 40 * DEGREE;
  });
}

/** The body's frame while it stands. Nobody's joints are plumb, so an axis of the world that is near is the vertical. */
export function standingFrame(skeleton: Skeleton, posture: Posture): Quaternion {
  const up = snapped(subtract(centre(posture, skeleton.arms), centre(posture, skeleton.legs, 2)), 20 * DEGREE);
  return aim(Y, up, X, leftwards(posture, skeleton.legs));
}

/** The way that the figure faces at rest. */
export function facingAtRest(skeleton: Skeleton): Vec3 {
  const { rest, up } = skeleton.rig;
  // FBX and glTF face +Z, and files with Z up face -Y.
  const usual = up[2] === 0 ? Z : scale(Y, -1);
  if (angleBetween(torsoOf(rest, skeleton), up) > 45 * DEGREE) return usual;
  const front = across(cross(leftwards(rest, skeleton.legs), up), up);
  // A figure that holds its arms out was placed so on purpose.
  if (standsStraight(skeleton, rest, false) && holdsArmsOut(skeleton, rest)) return snapped(front, 5 * DEGREE);
  // In a frame of some motion the hips may just be turned, as a boxer's are by up to 60 degrees.
  return angleBetween(front, usual) < 70 * DEGREE ? usual : nearestAxis(front);
}
