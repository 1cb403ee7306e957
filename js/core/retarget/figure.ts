// All that retargeting knows of one figure, whether it gives the motion or takes it.
import { show } from "../checks.js";
import { RigreelError } from "../errors.js";
import { HUMAN_BONES, type HumanBone } from "../humanoid/bones.js";
import { type Overrides, searchHumanoid } from "../humanoid/find.js";
import {
  across,
  aim,
  length,
  nearestAxis,
  ORIGIN,
  type Placement,
  quantile,
  scale,
  Y,
  Z,
} from "../humanoid/geometry.js";
import { type Posture, postureOf, Rig } from "../humanoid/rig.js";
import { findNode } from "../nodes.js";
import type { Clip } from "../types.js";
import { Anatomy } from "./anatomy.js";
import { type Bulk, type Hand, measureBulks, measureHand, measureSole, type Sole } from "./extents.js";
import { centre, line, type Skeleton, skeletonOf } from "./skeleton.js";
import { facingAtRest, standsStraight } from "./stance.js";
import { evenTimes } from "./times.js";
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
  /** A motion of the figure, for when neither its bind pose nor its rest pose stands. */
  clip: Clip | undefined;
}

/** Enough to meet a few steps of a gait, and few enough to cost less than the rest of the analysis. */
const MEAN_FRAMES = 32;

export function posturesOf({ scene, names }: Rig, clip: Clip, count: number): Posture[] {
  const { worldMatrices } = scene.bake(clip, { times: evenTimes(clip, count), channels: ["worldMatrices"] });
  return Array.from({ length: count }, (_, frame) => postureOf(worldMatrices, frame * names.length));
}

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

function findSkeleton(rig: Rig, role: Role): Skeleton {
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

function givenReference(rig: Rig, [option, pose]: Role["referencePose"]): Posture | undefined {
  if (pose === undefined) return undefined;
  if (pose === "rest") return rig.rest;
  if (pose === "bind") {
    if (!rig.bind) throw new RangeError(`${option} is "bind", but that scene has no skin with a bind pose`);
    return rig.bind;
  }
  if (!pose?.worldMatrices) throw new TypeError(`${option} must be "bind", "rest" or a pose, got ${show(pose)}`);
  if (pose.scene.nodes !== rig.scene.nodes) throw new RangeError(`${option} is a pose of another scene`);
  return postureOf(pose.worldMatrices.slice());
}

function homeOf(skeleton: Skeleton): Placement {
  const { rest, up } = skeleton.rig;
  // FBX and glTF face +Z, and files with Z up face -Y.
  const front = facingAtRest(skeleton) ?? (up[2] === 0 ? Z : scale(Y, -1));
  const place = across(centre(rest, skeleton.legs), up);
  // A figure that stands near the origin belongs there, though its hips are never right above it.
  const isAway = standsStraight(skeleton, rest, false) && length(place) > 0.25 * skeleton.legLength;
  return { position: isAway ? place : ORIGIN, rotation: aim(Y, nearestAxis(up), Z, front), scale: 1 };
}

const figures = new WeakMap<Rig, Figure>();

/** `reference` is a pose in which it is already known to stand. */
export function figureOf(rig: Rig, role: Role, reference?: Posture): Figure {
  const isDefault = role.map[1] === undefined && role.referencePose[1] === undefined;
  const known = isDefault && figures.get(rig);
  if (known) return known;

  const skeleton = findSkeleton(rig, role);
  const ifStanding = (posture: Posture | undefined): Posture | undefined =>
    posture && standsStraight(skeleton, posture, posture === rig.bind) ? posture : undefined;
  const own = reference ?? givenReference(rig, role.referencePose) ?? ifStanding(rig.bind) ?? ifStanding(rig.rest);
  // Mocap often begins with a T-pose.
  const standing = own ?? ifStanding(role.clip && posturesOf(rig, role.clip, 1)[0]);
  const postures = standing ? [standing] : [rig.rest, ...(role.clip ? posturesOf(rig, role.clip, MEAN_FRAMES) : [])];
  const anatomy = new Anatomy(skeleton, postures, standing !== undefined);
  let bulks: Bulk[] | undefined;
  const figure: Figure = {
    ...skeleton,
    anatomy,
    reference: standing ?? rig.bind ?? rig.rest,
    isEstimated: !standing,
    soles: skeleton.legs.map((leg) =>
      measureSole(skeleton, anatomy, leg, standing === rig.bind ? undefined : standing),
    ),
    hands: skeleton.arms.map((arm) => measureHand(skeleton, anatomy, arm)),
    bulks: () => {
      bulks ??= measureBulks(skeleton, anatomy);
      return bulks;
    },
    home: homeOf(skeleton),
  };
  if (isDefault && own) figures.set(rig, figure);
  return figure;
}

/** Squash and stretch come and go, and exports of one skeleton agree far better than this. */
const OTHER_SIZE = 0.03;

/** As figureOf(). A clip may key other translations or scales than its file has at rest, and the figure is then the clip's. */
export function movingFigureOf(rig: Rig, role: Role & { clip: Clip }): Figure {
  const atRest = figureOf(rig, role);
  const legLengths = posturesOf(rig, role.clip, 5).map(
    (posture) =>
      atRest.legs.reduce(
        (sum, { joints: [hip, knee, ankle] }) =>
          sum + length(line(posture, hip, knee)) + length(line(posture, knee, ankle)),
        0,
      ) / 2,
  );
  const usual = quantile(legLengths, 0.5);
  if (!(usual > 0 && Math.abs(usual / atRest.legLength - 1) > OTHER_SIZE)) return atRest;
  const times = [evenTimes(role.clip, 5)[legLengths.indexOf(usual)]];
  const { scene } = rig;
  const posed = new Rig({
    ...scene,
    humanoid: atRest.humanoid,
    bake: (clip, options) => (clip ? scene.bake(clip, options) : scene.bake(role.clip, { ...options, times })),
  });
  return { ...figureOf(posed, role, atRest.isEstimated ? undefined : atRest.reference), home: atRest.home };
}
