// Finds the source's floor, and the times over which each of its feet stands still.
import {
  angleBetween,
  compose,
  DEGREE,
  dot,
  invert,
  length,
  ORIGIN,
  type Placement,
  placementOf,
  quantile,
  rotate,
  scale,
  subtract,
  unit,
  X,
  Y,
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
  /** For each foot, in order. */
  falls: Footfall[][];
}

/** One foot at every sample, in the frame of the figure's home and in leg lengths. */
interface Trail {
  heels: Vec3[];
  balls: Vec3[];
  sideways: Vec3[];
  heights: number[];
  isFlat: boolean[];
}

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

function trailOf(figure: Figure, side: number, matrices: Float32Array, frameCount: number): Trail {
  const { anatomy, soles, legs, home, legLength, rig } = figure;
  const foot = legs[side].joints[2];
  const toHome = [X, Y, [0, 0, 1] as Vec3].map((axis) => scale(rotate(home.rotation, axis), 1 / legLength));
  // Straight from the matrices, since this runs for every sample of a long clip.
  const follow = (vector: Vec3, isPoint: number): Vec3[] => {
    const [x, y, z] = scale(rotate(anatomy.frame(foot), vector), 1 / rig.rest(foot).scale);
    return Array.from({ length: frameCount }, (_, frame) => {
      const at = (frame * 6 + side * 3 + 2) * 16;
      const row = (r: number): number =>
        matrices[at + r] * x +
        matrices[at + 4 + r] * y +
        matrices[at + 8 + r] * z +
        isPoint * (matrices[at + 12 + r] - home.position[r]);
      const world: Vec3 = [row(0), row(1), row(2)];
      return [dot(world, toHome[0]), dot(world, toHome[1]), dot(world, toHome[2])];
    });
  };
  const [heels, balls, sideways] = [follow(soles[side].heel, 1), follow(soles[side].ball, 1), follow(X, 0)];
  return {
    heels,
    balls,
    sideways,
    heights: heels.map((heel, frame) => Math.min(heel[1], balls[frame][1] - soles[side].ballRadius / legLength)),
    isFlat: heels.map((heel, frame) => Math.abs(unit(subtract(balls[frame], heel))[1]) < 0.6),
  };
}

/** In a clip that plays in place the ground runs backwards: this is how far it goes from one sample to the next. */
function groundStep(trails: Trail[], lowest: number): Vec3 {
  const [xs, zs]: number[][] = [[], []];
  for (const { balls, heights } of trails) {
    for (let frame = 1; frame < heights.length; frame++) {
      if (Math.max(heights[frame - 1], heights[frame]) > lowest + NEAR_FLOOR / 2) continue;
      xs.push(balls[frame][0] - balls[frame - 1][0]);
      zs.push(balls[frame][2] - balls[frame - 1][2]);
    }
  }
  return xs.length > 0 ? [quantile(xs, 0.5), 0, quantile(zs, 0.5)] : ORIGIN;
}

function fallsOf(trail: Trail, step: number, ground: Vec3, lowest: number): Footfall[] {
  const { heels, balls, sideways, heights, isFlat } = trail;
  const staysUntil = (frame: number): boolean => {
    const isStill = (points: Vec3[]): boolean => {
      const move = subtract(points[frame], points[frame - 1]);
      const keepsUp = heights[frame] < lowest + NEAR_FLOOR && length(subtract(move, ground)) < STILL_SPEED * step;
      return keepsUp || length(move) < STILL_SPEED * step;
    };
    return isStill(balls) || isStill(heels);
  };
  const falls: Footfall[] = [];
  for (let first = 0; first < heights.length; first++) {
    let last = first;
    const hasPivoted = (): boolean => angleBetween(sideways[first], sideways[last]) > MOST_PIVOT;
    while (last + 1 < heights.length && staysUntil(last + 1) && !hasPivoted()) last++;
    if (last === first && heights.length > 1) continue;
    const height = quantile(heights.slice(first, last + 1), 0.3);
    const isBrief = (last - first) * step < PAUSE && height > lowest + 2 * NEAR_FLOOR;
    if (!isBrief) falls.push({ first, last, height, isFlat: isFlat[(first + last) >> 1] });
    first = last + (hasPivoted() ? Math.round(PAUSE / step) : 0);
  }
  return falls;
}

/** The world's floor if the feet bear that out, else the level that they do stand on. */
function findFloor(figure: Figure, falls: Footfall[][], lowest: number): number {
  const near = figure.soles[0].isMeasured ? NEAR_FLOOR : 2 * NEAR_FLOOR;
  const levels = falls.flat().flatMap(({ height, isFlat }) => (isFlat ? height : []));
  const levelNear = (height: number): number =>
    quantile(
      levels.filter((level) => Math.abs(level - height) < near),
      0.5,
    );
  const found = [levelNear(0), Math.abs(lowest) < near ? lowest : Number.NaN].find(Number.isFinite);
  if (found !== undefined) return Math.abs(found) < ON_FLOOR ? 0 : found;
  // Feet that rest high up may be hanging, unless they take steps there. None hang below a floor.
  const restsBelow = !figure.isEstimated && dot(figure.reference(figure.legs[0].joints[2]).position, figure.rig.up) < 0;
  const isFloor = lowest < 0 ? levels.length > 0 || restsBelow : falls.every((own) => own.length > 1);
  return isFloor ? ([levelNear(lowest), lowest].find(Number.isFinite) ?? 0) : 0;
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
  const trails = [0, 1].map((side) => trailOf(figure, side, worldMatrices, frameCount));
  // Not the very lowest, which may be a glitch or a mocap file's opening T-pose.
  const lowest = quantile(
    trails[0].heights.map((height, frame) => Math.min(height, trails[1].heights[frame])),
    0.1,
  );
  const ground = groundStep(trails, lowest);
  const falls = trails.map((trail) => fallsOf(trail, step, ground, lowest));
  const toHome = invert(figure.home);
  return {
    start,
    step,
    frameCount,
    joint: (frame, side, joint) => compose(toHome, placementOf(worldMatrices, frame * 6 + side * 3 + joint)),
    floor: findFloor(figure, falls, lowest),
    falls,
  };
}
