// Finds the source's floor, and the times over which each of its feet stands still.
import {
  compose,
  DEGREE,
  dot,
  invert,
  ORIGIN,
  type Placement,
  placementOf,
  quantile,
  rotate,
  scale,
  subtract,
  unit,
  vectorAt,
  X,
  Y,
  Z,
} from "../humanoid/geometry.js";
import type { Clip, Vec3 } from "../types.js";
import type { Figure } from "./figure.js";
import { playedSeconds } from "./times.js";

/** Frames `first` to `last` of the samples. */
export interface Footfall {
  first: number;
  last: number;
  /** The height of the sole, as a share of a leg's length. */
  height: number;
  isFlat: boolean;
}

export interface Footfalls {
  /** The time of the first sample as the stage counts it, and the seconds from one to the next. */
  start: number;
  step: number;
  frameCount: number;
  /** A leg's joint at a sample, in the frame of the figure's home. */
  joint(frame: number, side: number, joint: number): Placement;
  /** Above the home's, as a share of a leg's length. */
  floor: number;
  /** False when the feet never show one and the hips pass through 0, as in swimming or falling; it is taken to be there. */
  hasFloor: boolean;
  /** For each foot, in order. */
  falls: Footfall[][];
}

/** One foot at every sample, in the frame of the figure's home and in leg lengths. A vector is three numbers. */
interface Trail {
  heels: Float64Array;
  balls: Float64Array;
  sideways: Float64Array;
  heights: Float64Array;
}

/** Those of both legs are sampled. */
const JOINTS = 6;
/** A sprinter's foot is down for a tenth of a second, which this meets twice. A short clip can afford more. */
const SAMPLE_RATE = 20;
const SHORT_CLIP_RATE = 60;
const SHORT_CLIP_SAMPLES = 300;
/** An hour's worth. A longer clip is sampled more thinly. */
const MOST_SAMPLES = 72_000;
/** Leg lengths a second. Planted mocap feet jitter at up to a third of this, and a slow step is three times as fast. */
const STILL_SPEED = 0.4;
/** A foot that pivots further than this is planted anew, or a slow turn would cross the character's legs. */
const MOST_PIVOT = 35 * DEGREE;
/** Seconds. A foot in the air is still for a moment at the top of a jump, and a pivot needs time to shift the foot. */
const PAUSE = 0.2;
/** As shares of a leg's length: a sole this near the floor is on it, and within the second it needs no correction. */
export const NEAR_FLOOR = 0.07;
export const ON_FLOOR = 0.01;
/** About 20 cm, which is as far as a badly calibrated stage puts its floor. */
const LOW_STEP = 0.25;

/** Where a point of a foot's node is at every sample; or a direction, when `weight` is 0. */
function follow(
  { home, legLength }: Figure,
  matrices: Float32Array,
  side: number,
  [x, y, z]: Vec3,
  weight: number,
): Float64Array {
  const toHome = Float64Array.from([X, Y, Z].flatMap((axis) => scale(rotate(home.rotation, axis), 1 / legLength)));
  const [homeX, homeY, homeZ] = home.position;
  const path = new Float64Array((matrices.length / (JOINTS * 16)) * 3);
  // Without vectors, since this runs for every sample of a long clip.
  for (let out = 0, at = (side * 3 + 2) * 16; out < path.length; at += JOINTS * 16) {
    const worldX =
      matrices[at] * x + matrices[at + 4] * y + matrices[at + 8] * z + (matrices[at + 12] - homeX) * weight;
    const worldY =
      matrices[at + 1] * x + matrices[at + 5] * y + matrices[at + 9] * z + (matrices[at + 13] - homeY) * weight;
    const worldZ =
      matrices[at + 2] * x + matrices[at + 6] * y + matrices[at + 10] * z + (matrices[at + 14] - homeZ) * weight;
    for (let row = 0; row < 9; row += 3)
      path[out++] = toHome[row] * worldX + toHome[row + 1] * worldY + toHome[row + 2] * worldZ;
  }
  return path;
}

function trailOf(figure: Figure, side: number, matrices: Float32Array): Trail {
  const { anatomy, soles, legs, legLength, rig } = figure;
  const foot = legs[side].joints[2];
  const inNode = (vector: Vec3): Vec3 => scale(rotate(anatomy.frame(foot), vector), 1 / rig.rest(foot).scale);
  const heels = follow(figure, matrices, side, inNode(soles[side].heel), 1);
  const balls = follow(figure, matrices, side, inNode(soles[side].ball), 1);
  const radius = soles[side].ballRadius / legLength;
  const heights = new Float64Array(heels.length / 3);
  for (let frame = 0; frame < heights.length; frame++)
    heights[frame] = Math.min(heels[frame * 3 + 1], balls[frame * 3 + 1] - radius);
  return { heels, balls, heights, sideways: follow(figure, matrices, side, inNode([legLength, 0, 0]), 0) };
}

/** In a clip that plays in place the ground runs backwards: this is how far it goes from one sample to the next. */
function groundStep(trails: Trail[], lowest: number): Vec3 {
  const [xs, zs]: number[][] = [[], []];
  for (const { balls, heights } of trails) {
    for (let frame = 1; frame < heights.length; frame++) {
      if (Math.max(heights[frame - 1], heights[frame]) > lowest + NEAR_FLOOR / 2) continue;
      xs.push(balls[frame * 3] - balls[frame * 3 - 3]);
      zs.push(balls[frame * 3 + 2] - balls[frame * 3 - 1]);
    }
  }
  return xs.length > 0 ? [quantile(xs, 0.5), 0, quantile(zs, 0.5)] : ORIGIN;
}

/** How far a point moves from one sample to another, beyond `drift`. */
function moved(path: Float64Array, from: number, to: number, drift: Vec3): number {
  let squares = 0;
  for (let axis = 0; axis < 3; axis++) squares += (path[to * 3 + axis] - path[from * 3 + axis] - drift[axis]) ** 2;
  return Math.sqrt(squares);
}

function fallsOf({ heels, balls, sideways, heights }: Trail, step: number, ground: Vec3, lowest: number): Footfall[] {
  const keepsTo = (drift: Vec3, frame: number): boolean =>
    Math.min(moved(balls, frame - 1, frame, drift), moved(heels, frame - 1, frame, drift)) < STILL_SPEED * step;
  const staysUntil = (frame: number): boolean =>
    keepsTo(ORIGIN, frame) || (heights[frame] < lowest + NEAR_FLOOR && keepsTo(ground, frame));
  const hasPivoted = (first: number, last: number): boolean => moved(sideways, first, last, ORIGIN) > MOST_PIVOT;
  const falls: Footfall[] = [];
  for (let first = 0; first < heights.length; first++) {
    let last = first;
    while (last + 1 < heights.length && staysUntil(last + 1) && !hasPivoted(first, last)) last++;
    if (last === first && heights.length > 1) continue;
    const height = quantile(heights.subarray(first, last + 1), 0.3);
    const middle = ((first + last) >> 1) * 3;
    // Within about 35 degrees of level, which leaves out a foot on tiptoe or of someone who lies down.
    const isFlat = Math.abs(unit(subtract(vectorAt(balls, middle), vectorAt(heels, middle)))[1]) < 0.6;
    const isBrief = (last - first) * step < PAUSE && height > lowest + 2 * NEAR_FLOOR;
    if (!isBrief) falls.push({ first, last, height, isFlat });
    first = last + (hasPivoted(first, last) ? Math.round(PAUSE / step) : 0);
  }
  return falls;
}

/** The world's floor if the feet bear that out, else the level that they do stand on. */
function findFloor(figure: Figure, falls: Footfall[][], lowest: number): number | undefined {
  const near = figure.soles[0].isMeasured ? NEAR_FLOOR : 2 * NEAR_FLOOR;
  const levels = falls.flat().flatMap(({ height, isFlat }) => (isFlat ? height : []));
  const levelNear = (height: number): number =>
    quantile(
      levels.filter((level) => Math.abs(level - height) < near),
      0.5,
    );
  const found = [levelNear(0), Math.abs(lowest) < near ? lowest : Number.NaN].find(Number.isFinite);
  if (found !== undefined) return Math.abs(found) < ON_FLOOR ? 0 : found;
  // Feet that rest high up may be hanging, unless they take steps there or stand flat not far up. None hang below a floor.
  const restsBelow = !figure.isEstimated && dot(figure.reference(figure.legs[0].joints[2]).position, figure.rig.up) < 0;
  const isFloor =
    lowest < 0
      ? levels.length > 0 || restsBelow
      : falls.every((own) => own.length > 1 || (lowest < LOW_STEP && own.some(({ isFlat }) => isFlat)));
  return isFloor ? [levelNear(lowest), lowest].find(Number.isFinite) : undefined;
}

export function findFootfalls(figure: Figure, clip: Clip, start: number): Footfalls {
  const seconds = playedSeconds(clip);
  const wanted = Math.max(seconds * SAMPLE_RATE, Math.min(seconds * SHORT_CLIP_RATE, SHORT_CLIP_SAMPLES));
  const frameCount = Math.min(Math.round(wanted), MOST_SAMPLES) + 1;
  const step = frameCount > 1 ? seconds / (frameCount - 1) : 1;
  const { worldMatrices } = figure.rig.scene.bake(clip, {
    times: new Float64Array(frameCount).map((_, frame) => frame * step),
    nodes: figure.legs.flatMap(({ joints }) => joints),
    channels: ["worldMatrices"],
  });
  const trails = [0, 1].map((side) => trailOf(figure, side, worldMatrices));
  // Not the very lowest, which may be a glitch or a mocap file's opening T-pose.
  const lowest = quantile(
    trails[0].heights.map((height, frame) => Math.min(height, trails[1].heights[frame])),
    0.1,
  );
  const ground = groundStep(trails, lowest);
  const falls = trails.map((trail) => fallsOf(trail, step, ground, lowest));
  const floor = findFloor(figure, falls, lowest);
  const toHome = invert(figure.home);
  // As in a handstand.
  const hipHeight = (frame: number): number =>
    dot(vectorAt(worldMatrices, frame * JOINTS * 16 + 12), figure.rig.up) / figure.legLength;
  const staysAbove = (): boolean => trails[0].heights.every((_, frame) => hipHeight(frame) > NEAR_FLOOR);
  return {
    start,
    step,
    frameCount,
    joint: (frame, side, joint) => compose(toHome, placementOf(worldMatrices, frame * JOINTS + side * 3 + joint)),
    floor: floor ?? 0,
    hasFloor: floor !== undefined || staysAbove(),
    falls,
  };
}
