// Rounds numbers to what the tolerance needs. Meshopt's codec loses nothing itself, and its own filters know no
// tolerance, so this is where a compressed file gets small.
import type { Curve } from "../../fit/index.js";

/** Of the tolerance, in a compressed file: what rounding keys may cost, and what rounding vertices may. */
export const KEY_SHARE = 0.3;
export const VERTEX_SHARE = 0.1;
/** A curve's rounding, in units of its own tolerance. */
const KEY_ALLOWANCE = KEY_SHARE / (1 - KEY_SHARE - VERTEX_SHARE);
/** Rounding a quaternion's parts to a step moves a point by up to this many steps, if a player does not normalise. */
const TURN_PER_STEP = 3;
const DISTANCE_PER_STEP = Math.sqrt(3) / 2;
/** Coarser quaternions than this would no longer count as having unit length. */
const COARSEST_QUATERNION_STEP = 1 / 32767;

/** Rounds in place to multiples of a power of two, which leaves the low bits of each float at zero. */
export function roundToStep(values: Float32Array, largestStep: number): Float32Array {
  if (!(largestStep > 0 && largestStep < Infinity)) return values;
  const step = 2 ** Math.floor(Math.log2(largestStep));
  for (let i = 0; i < values.length; i++) values[i] = Math.round(values[i] / step) * step;
  return values;
}

/** No point moves further than `distance`. */
export function roundPoints(points: Float32Array, distance: number): Float32Array {
  return roundToStep(points, distance / DISTANCE_PER_STEP);
}

export function toNormalized<Integers extends Int8Array | Int16Array | Uint16Array>(
  values: Float32Array,
  Type: new (length: number) => Integers,
  fullScale: number,
): Integers {
  const integers = new Type(values.length);
  for (let i = 0; i < values.length; i++) integers[i] = Math.round(values[i] * fullScale);
  return integers;
}

/** The values get half of the step. A span's tangents together move it by at most a quarter of its time for each unit. */
function roundCubic({ times, values }: Curve, step: number): Float32Array {
  const width = values.length / times.length / 3;
  const tangentStep = (span: number) => (2 * step) / (times[span + 1] - times[span]);
  for (let key = 0, at = 0; key < times.length; key++) {
    for (const each of [tangentStep(key - 1), step / 2, tangentStep(key)]) {
      roundToStep(values.subarray(at, at + width), each);
      at += width;
    }
  }
  return values;
}

/** For a translation, rotation or scale. */
export function roundCurve(curve: Curve, isRotation: boolean): Float32Array | Int16Array {
  const { values, tolerance, interpolation } = curve;
  const allowance = tolerance * KEY_ALLOWANCE;
  const step = isRotation ? allowance / TURN_PER_STEP : allowance / DISTANCE_PER_STEP;
  if (interpolation === "cubic")
    return roundCubic(curve, isRotation ? Math.min(step, 2 * COARSEST_QUATERNION_STEP) : step);
  return isRotation && step >= COARSEST_QUATERNION_STEP
    ? toNormalized(values, Int16Array, 32767)
    : roundToStep(values, step);
}
