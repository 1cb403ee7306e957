// The figure that gives the motion. What its file has at rest may say little of how it is in the clip.
import { angleBetween, DEGREE, dot, length, nearestAxis, quantile } from "../humanoid/geometry.js";
import { type Posture, Rig, restingAt } from "../humanoid/rig.js";
import type { Clip, Vec3 } from "../types.js";
import { type Figure, figureOf, findSkeleton, type Role } from "./figure.js";
import { centre, line, type Skeleton, torsoOf } from "./skeleton.js";
import { isSymmetric, standsStraight } from "./stance.js";
import { evenTimes, posturesOf } from "./times.js";

/** Enough to tell how a figure usually is. */
const PROBES = 5;
/** Squash and stretch come and go, and exports of one skeleton agree far better than this. */
const OTHER_SIZE = 0.03;

/**
 * The vertical of a figure that was built along another axis than its file says, as in a BVH file from Blender. Unlike
 * one who lies down or swims, it rests in a made pose, and moves with its feet on the plane through the origin.
 */
function otherVertical(skeleton: Skeleton, postures: Posture[]): Vec3 | undefined {
  const { rig, legs, legLength } = skeleton;
  const axis = nearestAxis(torsoOf(rig.rest, skeleton));
  if (dot(axis, rig.up) !== 0 || !isSymmetric(skeleton, rig.rest) || !standsStraight(skeleton, rig.rest, false))
    return undefined;
  const isUpright = (posture: Posture): boolean =>
    angleBetween(torsoOf(posture, skeleton), axis) < 45 * DEGREE &&
    Math.abs(dot(centre(posture, legs, 2), axis)) < 0.35 * legLength;
  return postures.filter(isUpright).length > postures.length / 2 ? axis : undefined;
}

function legLengthIn({ legs }: Skeleton, posture: Posture): number {
  const bones = legs.flatMap(({ joints: [hip, knee, ankle] }) => [
    line(posture, hip, knee),
    line(posture, knee, ankle),
  ]);
  return bones.reduce((sum, bone) => sum + length(bone), 0) / 2;
}

export function movingFigureOf(fileRig: Rig, role: Role & { clip: Clip }): Figure {
  const { clip } = role;
  const skeleton = findSkeleton(fileRig, role);
  const postures = posturesOf(fileRig, clip, PROBES);
  const up = otherVertical(skeleton, postures);
  const scene = { ...fileRig.scene, humanoid: skeleton.humanoid };
  let rig = up ? new Rig(scene, up) : fileRig;
  if (rig.mayRestFolded && !standsStraight(skeleton, rig.rest, false)) rig = new Rig(restingAt(scene, clip, 0));
  const atRest = figureOf(rig, role);

  // A clip may key other translations or scales than its file has at rest, and the figure is then the clip's.
  const legLengths = postures.map((posture) => legLengthIn(skeleton, posture));
  const usual = quantile(legLengths, 0.5);
  if (!(usual > 0 && Math.abs(usual / atRest.legLength - 1) > OTHER_SIZE)) return atRest;
  const posed = new Rig(restingAt(scene, clip, evenTimes(clip, PROBES)[legLengths.indexOf(usual)]), rig.up);
  const reference = atRest.isEstimated ? undefined : { posture: atRest.reference, isPlaced: false };
  return { ...figureOf(posed, role, reference), home: atRest.home };
}
