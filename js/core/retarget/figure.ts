// All that retargeting knows of one figure, whether it gives the motion or takes it.
import { show } from "../checks.js";
import { RigreelError } from "../errors.js";
import { HUMAN_BONES, type HumanBone } from "../humanoid/bones.js";
import { type Overrides, searchHumanoid } from "../humanoid/find.js";
import { across, aim, length, nearestAxis, ORIGIN, type Placement, Y, Z } from "../humanoid/geometry.js";
import type { Posture, Rig } from "../humanoid/rig.js";
import { findNode } from "../nodes.js";
import type { Clip } from "../types.js";
import { Anatomy } from "./anatomy.js";
import { type Bulk, type Hand, measureBulks, measureHand, measureSole, type Sole } from "./extents.js";
import { findReference, givenReference, type JointOrients, type Reference } from "./reference.js";
import { centre, type Skeleton, skeletonOf } from "./skeleton.js";
import { facingAtRest, standsStraight } from "./stance.js";
import { posturesOf } from "./times.js";
import type { BoneMap, ReferencePose } from "./types.js";

export interface Figure extends Skeleton {
  anatomy: Anatomy;
  /** The pose that its anatomy was measured in; if that was estimated, the bind or the rest pose. */
  reference: Posture;
  /** True when it never stands straight, so that its anatomy is a mean over a motion. */
  isEstimated: boolean;
  /** The left one first. */
  soles: Sole[];
  hands: Hand[];
  /** Only a character needs them, so they are measured on first use. */
  bulks(): Bulk[];
  /** Its place on the floor and the way that it faces, as a frame with Y up and Z ahead. */
  home: Placement;
}

/** One side's options, with the words that messages use for them. */
export interface Role {
  title: string;
  map: [name: string, value: BoneMap | undefined];
  referencePose: [name: string, value: ReferencePose | undefined];
  orients: JointOrients;
  /** A motion of the figure, for when neither its bind pose nor its rest pose stands. */
  clip: Clip | undefined;
}

/** Enough to meet a few steps of a gait, and few enough to cost less than the rest of the analysis. */
const MEAN_FRAMES = 32;

function readMap(rig: Rig, [option, map]: Role["map"]): Overrides | undefined {
  if (map === undefined) return undefined;
  if (typeof map !== "object" || map === null) throw new TypeError(`${option} must be an object, got ${show(map)}`);
  const overrides: Overrides = {};
  const bonesByNode = new Map<number, string>();
  for (const [bone, reference] of Object.entries(map)) {
    if (!HUMAN_BONES.includes(bone as HumanBone))
      throw new RangeError(`${option} has ${show(bone)}, which is not one of HUMAN_BONES, such as "leftUpperArm"`);
    if (reference === undefined) continue;
    const node = reference === null ? null : findNode(rig.scene.nodes, reference);
    if (node !== null && bonesByNode.has(node))
      throw new RangeError(
        `${option} gives the node ${show(rig.names[node])} to both ${bonesByNode.get(node)} and ${bone}`,
      );
    if (node !== null) bonesByNode.set(node, bone);
    overrides[bone as HumanBone] = node;
  }
  return overrides;
}

export function findSkeleton(rig: Rig, role: Role): Skeleton {
  const { humanoid, missing, onAllFours } = searchHumanoid(rig, readMap(rig, role.map));
  const refuse = (cause: string): RigreelError =>
    new RigreelError(
      "NOT_HUMANOID",
      `${role.title} is not human: ${cause}. The option ${role.map[0]} can name its bones.`,
    );
  if (missing.length > 0)
    throw refuse(`it ${onAllFours ? "stands on four legs, so it " : ""}has no ${missing.join(", ")}`);
  const skeleton = skeletonOf(rig, humanoid);
  for (const { joints, lengths } of [...skeleton.arms, ...skeleton.legs]) {
    const flat = lengths.findIndex((size) => !(size > 0 && size < Number.POSITIVE_INFINITY));
    if (flat >= 0) throw refuse(`its bone ${show(rig.names[joints[flat]])} has no length`);
  }
  return skeleton;
}

function homeOf(skeleton: Skeleton): Placement {
  const { rest, up } = skeleton.rig;
  const place = across(centre(rest, skeleton.legs), up);
  // A figure that stands near the origin belongs there, though its hips are never right above it.
  const isAway = standsStraight(skeleton, rest, false) && length(place) > 0.25 * skeleton.legLength;
  return { position: isAway ? place : ORIGIN, rotation: aim(Y, nearestAxis(up), Z, facingAtRest(skeleton)), scale: 1 };
}

const figures = new WeakMap<Rig, Figure>();

/** `reference` is a pose in which it is already known to stand. */
export function figureOf(rig: Rig, role: Role, reference?: Reference): Figure {
  const isDefault = role.map[1] === undefined && role.referencePose[1] === undefined;
  const known = isDefault && figures.get(rig);
  if (known) return known;

  const skeleton = findSkeleton(rig, role);
  const found =
    reference ?? givenReference(rig, ...role.referencePose) ?? findReference(skeleton, role.orients, role.clip);
  const standing = found?.posture;
  const postures = standing ? [standing] : [rig.rest, ...(role.clip ? posturesOf(rig, role.clip, MEAN_FRAMES) : [])];
  const anatomy = new Anatomy(skeleton, postures, standing !== undefined);
  let bulks: Bulk[] | undefined;
  const figure: Figure = {
    ...skeleton,
    anatomy,
    reference: standing ?? rig.bind ?? rig.rest,
    isEstimated: !standing,
    soles: skeleton.legs.map((leg) => measureSole(skeleton, anatomy, leg, found?.isPlaced ? standing : undefined)),
    hands: skeleton.arms.map((arm) => measureHand(skeleton, anatomy, arm)),
    bulks: () => {
      bulks ??= measureBulks(skeleton, anatomy);
      return bulks;
    },
    home: homeOf(skeleton),
  };
  // Any other reference may depend on the clip.
  if (isDefault && standing && (standing === rig.bind || standing === rig.rest)) figures.set(rig, figure);
  return figure;
}
