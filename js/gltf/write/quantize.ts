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
  return roundToStep(points, (2 * distance) / Math.sqrt(3));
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

/** For a translation, rotation or scale. */
export function roundCurve({ values, tolerance }: Curve, isRotation: boolean): Float32Array | Int16Array {
  const allowance = tolerance * KEY_ALLOWANCE;
  if (!isRotation) return roundPoints(values, allowance);
  const step = allowance / TURN_PER_STEP;
  return step >= COARSEST_QUATERNION_STEP ? toNormalized(values, Int16Array, 32767) : roundToStep(values, step);
}
