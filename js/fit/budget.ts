// Shares one tolerance out among the links. The errors of a point's ancestors add up, so the shares along any line of
// descent sum to no more than the whole, which holds at the worst moment and not only on average.
import type { Scene } from "rigreel";
import { length3, SCALE, TRANSFORM_SIZE } from "../common/transform.js";
import type { LinkSignal } from "./links.js";
import { parentsFirst, type Rig } from "./rig.js";
import { NOISE } from "./signal.js";

/** In tolerances. A node that moves nothing still turns within 0.01 radians, for what a host may attach to it. */
export const LEAST_REACH = 100;
/** A camera or light turns within 0.001 radians, which is about a pixel. */
const VIEW_REACH = 1000;

/** The most by which a transform's three numbers at `at` move or enlarge anything. */
function sizeOf(values: Float32Array, at: number, isScale: boolean): number {
  if (!isScale) return length3(values, at);
  return Math.max(Math.abs(values[at]), Math.abs(values[at + 1]), Math.abs(values[at + 2]));
}

/** Roughly how far a signal gets from where it starts. */
function swingOf({ values, width, isRotation }: LinkSignal): number {
  let most = 0;
  for (let k = 0; k < width; k++) {
    const first = values[k];
    for (let at = width + k; at < values.length; at += width) {
      const apart = Math.abs(values[at] - first);
      if (apart > most) most = apart;
    }
  }
  return isRotation ? 2 * most : most;
}

export class Budget {
  /** Upper bounds over the clip, for each link: of its scale in the world, and of how far what it moves lies from it. */
  readonly worldScales: Float64Array;
  readonly reaches: Float64Array;
  readonly #rig: Rig;
  readonly #signals: readonly LinkSignal[];
  readonly #order: number[];
  readonly #offsets: Float64Array;
  readonly #scales: Float64Array;

  constructor(rig: Rig, signals: readonly LinkSignal[]) {
    const { parents, rest, world } = rig;
    this.#rig = rig;
    this.#signals = signals;
    this.#order = parentsFirst(parents);
    this.#offsets = new Float64Array(parents.length);
    this.#scales = new Float64Array(parents.length);
    for (let link = 0; link < parents.length; link++) {
      this.#offsets[link] = sizeOf(rest, link * TRANSFORM_SIZE, false);
      this.#scales[link] = sizeOf(rest, link * TRANSFORM_SIZE + SCALE, true);
    }
    for (const { link, channel, values, isRotation } of signals) {
      if (isRotation) continue;
      const isScale = channel.path === "scale";
      let most = 0;
      for (let at = 0; at < values.length; at += 3) most = Math.max(most, sizeOf(values, at, isScale));
      (isScale ? this.#scales : this.#offsets)[link] = most;
    }
    this.worldScales = new Float64Array(parents.length);
    this.reaches = new Float64Array(parents.length);
    for (const link of this.#order) {
      this.worldScales[link] = world.worldScales.get(link) ?? this.#scaleAbove(link) * this.#scales[link];
    }
  }

  #scaleAbove(link: number): number {
    const parent = this.#rig.parents[link];
    return parent < 0 ? 1 : this.worldScales[parent];
  }

  /** The furthest that any link gets from its parent. */
  get longestOffset(): number {
    return this.#offsets.reduce((most, offset, link) => Math.max(most, offset * this.#scaleAbove(link)), 0);
  }

  #measureReaches(scene: Scene, radii: Float64Array, tolerance: number): void {
    const { reaches, worldScales } = this;
    const { kinds } = scene.nodes;
    for (const link of this.#order.toReversed()) {
      const least = kinds[link] === "camera" || kinds[link] === "light" ? VIEW_REACH : LEAST_REACH;
      reaches[link] = Math.max(reaches[link], (radii[link] ?? 0) * worldScales[link], least * tolerance);
      const parent = this.#rig.parents[link];
      if (parent < 0) continue;
      reaches[parent] = Math.max(reaches[parent], this.#offsets[link] * worldScales[parent] + reaches[link]);
    }
  }

  /** How far a point moves, at most, for a unit of the signal. */
  leverOf({ link, channel }: LinkSignal): number {
    if (channel.path === "translation") return this.#scaleAbove(link);
    return channel.path === "rotation" ? this.reaches[link] : this.reaches[link] / (this.#scales[link] || 1);
  }

  #noiseOf({ link, channel }: LinkSignal): number {
    const { distances, worldScales } = this.#rig.world;
    // A quotient of world matrices has the rounding errors of both, and of all their ancestors.
    const noise = worldScales.has(link) ? 4 * NOISE : NOISE;
    if (channel.path === "rotation") return 4 * noise;
    if (channel.path === "scale") return noise * this.#scales[link];
    return (noise / 2) * Math.max(this.#offsets[link], (distances.get(link) ?? 0) / (this.#scaleAbove(link) || 1));
  }

  /** Sets each signal's tolerance. `radii` are in each node's own space. */
  share(scene: Scene, radii: Float64Array, tolerance: number): void {
    const { parents, rest } = this.#rig;
    this.#measureReaches(scene, radii, tolerance);
    // Keys grow as the root of swing over error, so their sum is least when shares go by the cube root of the swing.
    // That also gives a mere wobble far more than it needs, so it gets no keys. The floor does so for a constant that
    // rounding has set apart from rest.
    const ownClaims = new Float64Array(parents.length);
    const claims = this.#signals.map((signal) => {
      const lever = this.leverOf(signal) / tolerance;
      const apart = signal.distanceTo(rest, signal.link * TRANSFORM_SIZE + signal.channel.offset);
      const claim = Math.cbrt(swingOf(signal) * lever + Math.min(1000 * apart * lever, 0.1)) || 0;
      ownClaims[signal.link] += claim;
      return claim;
    });
    const lineClaims = new Float64Array(parents.length);
    for (const link of this.#order.toReversed()) {
      lineClaims[link] += ownClaims[link];
      if (parents[link] >= 0) lineClaims[parents[link]] = Math.max(lineClaims[parents[link]], lineClaims[link]);
    }
    const left = new Float64Array(parents.length);
    const rates = new Float64Array(parents.length);
    for (const link of this.#order) {
      const available = parents[link] < 0 ? tolerance : left[parents[link]];
      rates[link] = lineClaims[link] > 0 ? available / lineClaims[link] : 0;
      left[link] = Math.max(0, available - rates[link] * ownClaims[link]);
    }
    for (let i = 0; i < claims.length; i++) {
      const signal = this.#signals[i];
      signal.noise = this.#noiseOf(signal);
      // Below a scale of 0 nothing shows, but the values should still make sense.
      signal.tolerance = (rates[signal.link] * claims[i]) / (this.leverOf(signal) || 1) || 0;
    }
  }
}
