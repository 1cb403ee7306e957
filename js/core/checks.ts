// Argument checks. WebAssembly turns a wrong value into 0 or NaN without complaint, so each is checked before it crosses.
import { checkFinite, show } from "../common/checks.js";

export { checkFinite, checkType, show } from "../common/checks.js";

export function checkIndex(name: string, value: number, count: number): void {
  if (value >>> 0 === value && value < count) return;
  const wanted = count > 0 ? `an integer from 0 to ${count - 1}` : "in range, and the scene has none";
  throw new (typeof value === "number" ? RangeError : TypeError)(`${name} must be ${wanted}, got ${show(value)}`);
}

/** For what C takes in 32 bits, where 1e39 would become infinite. */
export function checkFloat(name: string, value: number): void {
  checkFinite(name, value);
  if (!Number.isFinite(Math.fround(value))) throw new RangeError(`${name} must fit a 32-bit float, got ${value}`);
}

export function checkBetween(name: string, value: number, least: number, most = Number.POSITIVE_INFINITY): void {
  checkFinite(name, value);
  if (value >= least && value <= most) return;
  const wanted = Number.isFinite(most) ? `from ${least} to ${most}` : `at least ${least}`;
  throw new RangeError(`${name} must be ${wanted}, got ${value}`);
}

export function checkVector(name: string, vector: ArrayLike<number>, length: number): void {
  if (vector?.length !== length) throw new TypeError(`${name} must be ${length} numbers, got ${show(vector)}`);
  for (let i = 0; i < length; i++) if (!isFloat(vector[i])) checkFloat(`${name}[${i}]`, vector[i]);
}

/** The same test as checkFloat(), for a loop that builds a name only when it fails. */
export function isFloat(value: number): boolean {
  return typeof value === "number" && Number.isFinite(Math.fround(value));
}

/** Whether there is a float of at least `least` for each of `count` nodes. */
export function isMask(mask: ArrayLike<number>, count: number, least: number): boolean {
  if (mask?.length !== count) return false;
  for (let node = 0; node < count; node++) if (!isFloat(mask[node]) || mask[node] < least) return false;
  return true;
}

export function checkMask(name: string, mask: ArrayLike<number>, count: number, least: number): void {
  if (isMask(mask, count, least)) return;
  if (mask?.length !== count) throw new RangeError(`${name} must have ${count} weights, one per node`);
  for (let node = 0; node < count; node++) {
    checkFloat(`${name}[${node}]`, mask[node]);
    checkBetween(`${name}[${node}]`, mask[node], least);
  }
}

// A duration is often a difference of two times, and so falls short of the round number that a host has in mind.
const TIME_SLACK_SECONDS = 1e-9;

/** Gives a time within a clip, after checking that it misses by no more than rounding. */
export function timeWithin(name: string, time: number, from: number, to: number): number {
  const clamped = Math.max(from, Math.min(time, to));
  if (typeof time !== "number" || !(Math.abs(clamped - time) <= TIME_SLACK_SECONDS)) checkBetween(name, time, from, to);
  return clamped;
}
