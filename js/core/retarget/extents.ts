// Measures where a foot or a hand meets the floor.
import { clamp, dot, length, place, placementOf, scale, subtract, unrotate, vectorAt } from "../humanoid/geometry.js";
import type { Posture } from "../humanoid/rig.js";
import type { Vec3 } from "../types.js";
import type { Anatomy } from "./anatomy.js";
import { type Limb, line, type Skeleton } from "./skeleton.js";

/** In the foot's anatomical frame, from the ankle. */
export interface Sole {
  heel: Vec3;
  /** The foot rolls on a ball around the joint of the toes, or on a point near the tip of a foot that has none. */
  ball: Vec3;
  ballRadius: number;
  /** From the ball to the tip. */
  toeReach: number;
  /** False when the ankle's height is only that of an average human. */
  isMeasured: boolean;
}

// An adult's, as shares of a leg's length.
const ANKLE_HEIGHT = 0.1;
const TOE_JOINT_HEIGHT = 0.025;
const ANKLE_TO_BALL = 0.16;
const HAND_RADIUS = 0.05;

/** The box of the vertices that mostly follow a hand or foot and its digits, in its anatomical frame. */
function fleshBox({ rig }: Skeleton, anatomy: Anatomy, end: number): { least: Vec3; most: Vec3 } | undefined {
  const { bind, tree, skins } = rig;
  if (!bind) return undefined;
  const frame = anatomy.frameIn(bind, end);
  const least: Vec3 = [Infinity, Infinity, Infinity];
  const most: Vec3 = scale(least, -1);
  for (const { skin, positions } of skins) {
    const toJoints = Array.from(skin.joints, (node, joint) =>
      tree.holds(end, node) ? placementOf(skin.inverseBindMatrices, joint) : undefined,
    );
    if (!toJoints.some(Boolean)) continue;
    const { offsets, joints } = skin.influences;
    for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
      const joint = joints[offsets[vertex]];
      const toJoint = toJoints[joint];
      if (!toJoint) continue;
      const world = place(bind(skin.joints[joint]), place(toJoint, vectorAt(positions, vertex * 3)));
      const point = unrotate(frame, subtract(world, bind(end).position));
      for (let axis = 0; axis < 3; axis++) {
        if (point[axis] < least[axis]) least[axis] = point[axis];
        if (point[axis] > most[axis]) most[axis] = point[axis];
      }
    }
  }
  return least[1] < most[1] ? { least, most } : undefined;
}

/** From the skin where there is one. `standing` is a pose in which the figure may stand on the world's floor. */
export function measureSole(skeleton: Skeleton, anatomy: Anatomy, leg: Limb, standing: Posture | undefined): Sole {
  const { rig, humanoid, legLength } = skeleton;
  const foot = leg.joints[2];
  const toes = humanoid[`${leg.side}Toes`];
  const toeJoint =
    toes === undefined ? undefined : unrotate(anatomy.frameIn(rig.rest, foot), line(rig.rest, foot, toes));
  const flesh = fleshBox(skeleton, anatomy, foot);

  const usual = toeJoint ? Math.max(0, TOE_JOINT_HEIGHT * legLength - toeJoint[1]) : ANKLE_HEIGHT * legLength;
  const aboveFloor = standing && dot(standing(foot).position, rig.up);
  const isOnFloor = aboveFloor !== undefined && Math.abs(aboveFloor - usual) < 0.06 * legLength;
  const height = flesh ? -flesh.least[1] : isOnFloor ? aboveFloor : usual;
  // A sole curves up at both ends, so it rolls about points that lie within its box.
  const ball = toeJoint?.[2] ?? (flesh ? 0.9 * flesh.most[2] : ANKLE_TO_BALL * legLength);
  const heel = flesh ? 0.7 * flesh.least[2] : -0.3 * ball;
  const ballRadius = toeJoint ? Math.max(0, height + toeJoint[1]) : 0;
  return {
    heel: [0, -height, heel],
    ball: [0, ballRadius - height, ball],
    ballRadius,
    toeReach: clamp(flesh ? flesh.most[2] - ball : 0.4 * ball, 0.02 * legLength, legLength),
    isMeasured: flesh !== undefined || isOnFloor,
  };
}

export interface Hand {
  /** From the wrist to the fingertips; 0 when neither skin nor joints show it. */
  reach: number;
  /** Half of the mean of its width and thickness. */
  radius: number;
}

export function measureHand(skeleton: Skeleton, anatomy: Anatomy, { joints: [, , hand], axis, side }: Limb): Hand {
  const { rig, humanoid, legLength } = skeleton;
  const flesh = fleshBox(skeleton, anatomy, hand);
  if (flesh) {
    const [, thickness, width] = subtract(flesh.most, flesh.least);
    return { reach: Math.max(dot(flesh.least, axis), dot(flesh.most, axis), 0), radius: (thickness + width) / 4 };
  }
  const knuckle = humanoid[`${side}MiddleProximal`] ?? humanoid[`${side}IndexProximal`];
  // The knuckles are half way along a hand.
  return {
    reach: knuckle === undefined ? 0 : 2 * length(line(rig.rest, hand, knuckle)),
    radius: HAND_RADIUS * legLength,
  };
}
