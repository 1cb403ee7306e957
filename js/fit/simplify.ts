// Chooses the few of a signal's samples that become keys.
import { alignToTimes } from "./align.js";
import { BETWEEN_SAMPLES, type Signal, WIDEST_TURN } from "./signal.js";
import { isInstant, keyTime } from "./time.js";

export interface Curve {
  /** Rising, from 0. */
  readonly times: Float32Array;
  readonly values: Float32Array;
  /** Quaternions blend spherically, and neighbours lie in one hemisphere. A cubic key is as in glTF. */
  readonly interpolation: "step" | "linear" | "cubic";
  /** How far it may stray: a distance between values, or radians. */
  readonly tolerance: number;
}

/** Seconds. Captured motion repeats a value for a frame or two by chance. */
const SHORTEST_PAUSE = 0.1;

let offsets = new Float64Array(1024);

function makeRoom(length: number): void {
  if (length <= offsets.length) return;
  const larger = new Float64Array(length * 2);
  larger.set(offsets);
  offsets = larger;
}

/** The samples that a stepped curve needs, or undefined if the signal ever moves gradually. */
function chooseSteps(signal: Signal, limit: number): number[] | undefined {
  const { times } = signal;
  const keys = [0];
  for (let i = 1, held = 0; i < times.length; i++) {
    if (!(signal.offset(held, i, offsets, 0) > limit)) continue;
    if (!isInstant(times[i - 1], times[i])) return undefined;
    keys.push(i);
    held = i;
  }
  return keys;
}

/** Whether the line from sample `first` to the `length`-th after it passes near all between. They are in `offsets`. */
function passesNear(times: Float64Array, first: number, length: number, n: number, limit: number): boolean {
  const way = offsets;
  const start = times[first];
  const perSecond = 1 / (times[first + length] - start);
  const end = length * n;
  for (let i = length - 1; i > 0; i--) {
    const u = (times[first + i] - start) * perSecond;
    let squared = 0;
    for (let k = 0; k < n; k++) {
      const error = way[i * n + k] - u * way[end + k];
      squared += error * error;
    }
    if (squared > limit) return false;
  }
  return true;
}

/**
 * Adds the keys after sample `first` up to `last`. Each line is about as long as it can be, and its length is found by
 * galloping from that of the one before.
 */
function addCorners(keys: number[], signal: Signal, first: number, last: number, limit: number): void {
  const { times, dimensions: n } = signal;
  const widest = signal.isRotation ? WIDEST_TURN ** 2 : Infinity;
  for (let start = first, guess = 2; start < last; ) {
    let good = 1;
    let bad = last + 1 - start;
    let known = 0;
    let length = Math.max(2, guess);
    for (let stride = 1; bad - good > 1; stride *= 2) {
      if (length <= good || length >= bad) length = (good + bad) >> 1;
      makeRoom((length + 1) * n);
      while (known < length && known < bad) {
        known++;
        if (signal.offset(start, start + known, offsets, known * n) > widest) bad = Math.max(known, 2);
      }
      if (length >= bad) continue;
      if (passesNear(times, start, length, n, limit)) {
        good = length;
        length += stride;
      } else {
        bad = length;
        length -= stride;
      }
    }
    start += good;
    guess = good;
    keys.push(start);
  }
}

/** The last sample that is still where sample `first` is. */
function endOfPause({ values, width, noise, times }: Signal, first: number): number {
  for (let last = first + 1; last < times.length; last++) {
    for (let k = 0; k < width; k++) {
      if (Math.abs(values[last * width + k] - values[first * width + k]) > noise / 2) return last - 1;
    }
  }
  return times.length - 1;
}

/** A pause gets a key at each end. A line across it might be near enough, but what is at rest would creep. */
function chooseCorners(signal: Signal, limit: number): number[] {
  const { times } = signal;
  const keys = [0];
  for (let first = 0; first < times.length - 1; ) {
    const last = endOfPause(signal, first);
    if (times[last] - times[first] >= SHORTEST_PAUSE) {
      addCorners(keys, signal, keys[keys.length - 1], first, limit);
      addCorners(keys, signal, first, last, limit);
    }
    first = last + 1;
  }
  addCorners(keys, signal, keys[keys.length - 1], times.length - 1, limit);
  return keys;
}

export function simplify(signal: Signal): Curve {
  const { width, tolerance, values: samples } = signal;
  const limit = Math.max((1 - BETWEEN_SAMPLES) * tolerance, signal.noise) ** 2;
  makeRoom(signal.dimensions);
  const steps = signal.isConstant ? [0] : chooseSteps(signal, limit);
  const keys = steps ?? chooseCorners(signal, limit);
  const times = new Float32Array(keys.length);
  const values = new Float32Array(keys.length * width);
  for (let key = 0; key < keys.length; key++) {
    const at = keys[key] * width;
    let agreement = 0;
    if (signal.isRotation && key > 0) {
      for (let k = 0; k < 4; k++) agreement += samples[at + k] * values[(key - 1) * 4 + k];
    }
    times[key] = keyTime(signal.times[keys[key]]);
    for (let k = 0; k < width; k++) values[key * width + k] = agreement < 0 ? -samples[at + k] : samples[at + k];
  }
  if (steps) return { times, values, interpolation: "step", tolerance };
  const aligned = alignToTimes({ times, values }, signal, keys);
  return { times: aligned.times, values: aligned.values, interpolation: "linear", tolerance };
}

/** The signal's curve, or undefined when it stays at the value that starts at `rest[at]`. */
export function simplifyUnlessAt(signal: Signal, rest: Float32Array, at = 0): Curve | undefined {
  const apart = signal.distanceTo(rest, at);
  if (signal.isConstant) return apart > Math.max(signal.tolerance, signal.noise) ? simplify(signal) : undefined;
  const curve = simplify(signal);
  const isAtRest = curve.times.length === 1 && apart <= Math.max(BETWEEN_SAMPLES * signal.tolerance, signal.noise);
  return isAtRest ? undefined : curve;
}
