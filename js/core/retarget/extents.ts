// Measures where the feet, the hands and the body meet the floor.
import {
  clamp,
  compose,
  dot,
  invert,
  length,
  midpoint,
  ORIGIN,
  placementOf,
  scale,
  subtract,
  unrotate,
  X,
  Y,
  Z,
} from "../humanoid/geometry.js";
import type { Posture } from "../humanoid/rig.js";
import type { Skin, Vec3 } from "../types.js";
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
/** Twice an adult's, from the spine to the seat or the back. */
const DEEPEST_FLESH = 0.3;
/** Of a mesh's vertices, this many leave dozens on a hand or a head. Only a sole needs them all. */
const ROUGH_SAMPLE = 3000;

function growBox(
  least: Vec3,
  most: Vec3,
  positions: Float32Array,
  { offsets, joints }: Skin["influences"],
  matrices: (Float64Array | undefined)[],
  stride: number,
): void {
  for (let vertex = 0, at = 0; at < positions.length; vertex += stride, at += 3 * stride) {
    const rows = matrices[joints[offsets[vertex]]];
    for (let axis = 0, row = 0; rows && axis < 3; axis++, row += 4) {
      const value =
        rows[row] * positions[at] +
        rows[row + 1] * positions[at + 1] +
        rows[row + 2] * positions[at + 2] +
        rows[row + 3];
      if (value < least[axis]) least[axis] = value;
      if (value > most[axis]) most[axis] = value;
    }
  }
}

/** The box of the vertices that mostly follow a node, or also what is below it, in its anatomical frame. */
function fleshBox(
  { rig }: Skeleton,
  anatomy: Anatomy,
  end: number,
  { withDigits = true, mostVertices = Infinity } = {},
): { least: Vec3; most: Vec3 } | undefined {
  const { bind, tree, skins } = rig;
  if (!bind) return undefined;
  const toFrame = invert({ position: bind(end).position, rotation: anatomy.frameIn(bind, end), scale: 1 });
  const least: Vec3 = [Infinity, Infinity, Infinity];
  const most: Vec3 = scale(least, -1);
  for (const { skin, positions } of skins) {
    // For each joint, the rows of the matrix that takes a vertex into the frame.
    const matrices = Array.from(skin.joints, (node, joint) => {
      if (withDigits ? !tree.holds(end, node) : node !== end) return undefined;
      const {
        position,
        rotation,
        scale: size,
      } = compose(compose(toFrame, bind(node)), placementOf(skin.inverseBindMatrices, joint));
      return Float64Array.from([X, Y, Z].flatMap((axis, i) => [...scale(unrotate(rotation, axis), size), position[i]]));
    });
    // Odd, so that it does not keep step with a grid.
    const stride = Math.floor(positions.length / 3 / mostVertices) | 1;
    if (matrices.some(Boolean)) growBox(least, most, positions, skin.influences, matrices, stride);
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
  const flesh = fleshBox(skeleton, anatomy, hand, { mostVertices: ROUGH_SAMPLE });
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

/** An rr_bulk, but that its centre is measured from a node. */
export interface Bulk {
  node: number;
  centre: Vec3;
  radii: Vec3;
}

/** What a figure lies, sits and kneels on. None without a skin. */
export function measureBulks(skeleton: Skeleton, anatomy: Anatomy): Bulk[] {
  const { hips, spine, humanoid, legs, legLength } = skeleton;
  const knees = legs.map(({ joints }) => joints[1]);
  return [hips, spine.at(-1), humanoid.head, ...knees].flatMap((node) => {
    const box =
      node === undefined
        ? undefined
        : fleshBox(skeleton, anatomy, node, { withDigits: false, mostVertices: ROUGH_SAMPLE });
    if (node === undefined || !box) return [];
    // What hangs further down or back is a skirt, a cape or hair, which would give way.
    const least = box.least.map((value) => Math.max(value, -DEEPEST_FLESH * legLength)) as Vec3;
    const radii = scale(subtract(box.most, least), 0.5);
    if (!knees.includes(node)) return { node, centre: midpoint(least, box.most), radii };
    // A knee is about two thirds as thick as the calf.
    const radius = (2 / 3) * Math.min(radii[0], radii[2]);
    return { node, centre: ORIGIN, radii: [radius, radius, radius] };
  });
}
