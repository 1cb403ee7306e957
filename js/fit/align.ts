// A key's time is rounded down to 32 bits, by up to 61 µs after ten minutes. If it kept its value, a fast curve would run
// that much early all along. So its value is taken back too, and a sharp corner gets a key on either side.
import type { Signal } from "./signal.js";
import { isInstant, justBefore } from "./time.js";

/** Of the tolerance. Running early by less than this fits in what lines between samples leave unspent. */
const NEGLIGIBLE_SHARE = 0.1;
/** Before this many seconds, times are rounded by under a microsecond. */
const FIRST_COARSE_TIME = 16;

interface Keys {
  readonly times: Float32Array;
  readonly values: Float32Array;
}

/** For a linear curve whose keys are the signal's samples `chosen`. */
export function alignToTimes(keys: Keys, signal: Signal, chosen: readonly number[]): Keys {
  const { times, values } = keys;
  const { width, levers, isRotation, times: exact } = signal;
  if (times[times.length - 1] < FIRST_COARSE_TIME) return keys;
  const aligned = { times: new Float32Array(2 * times.length), values: new Float32Array(2 * values.length) };
  const [before, after] = [new Float64Array(width), new Float64Array(width)];
  // A quaternion moves half as far as it turns.
  const limit = ((NEGLIGIBLE_SHARE * signal.tolerance) / (isRotation ? 2 : 1)) ** 2;
  let count = 0;

  /** Of the line that leaves that key. A jump has none. */
  const readSlope = (key: number, slope: Float64Array) => {
    const isLine = key + 1 < times.length && !isInstant(exact[chosen[key]], exact[chosen[key + 1]]);
    const seconds = isLine ? exact[chosen[key + 1]] - exact[chosen[key]] : 0;
    for (let k = 0, at = key * width; k < width; k++, at++)
      slope[k] = isLine ? (values[at + width] - values[at]) / seconds : 0;
    return isLine;
  };
  const addKey = (time: number, key: number, slope: Float64Array, seconds: number) => {
    let squared = 0;
    const at = count * width;
    for (let k = 0; k < width; k++) {
      aligned.values[at + k] = values[key * width + k] - slope[k] * seconds;
      squared += aligned.values[at + k] * aligned.values[at + k];
    }
    if (isRotation && seconds !== 0) for (let k = 0; k < 4; k++) aligned.values[at + k] /= Math.sqrt(squared);
    aligned.times[count++] = time;
  };

  for (let key = 0, leaves = false; key < times.length; key++) {
    const time = exact[chosen[key]];
    const early = time - times[key];
    const arrives = leaves;
    for (let k = 0; k < width; k++) before[k] = after[k];
    leaves = readSlope(key, after);
    let speed = 0;
    let corner = 0;
    for (let k = 0; k < width; k++) {
      const weight = levers ? levers[k] * levers[k] : 1;
      speed += weight * Math.max(before[k] * before[k], after[k] * after[k]);
      corner += weight * (after[k] - before[k]) * (after[k] - before[k]);
    }
    if (arrives && corner * early * early > limit) addKey(justBefore(time), key, before, time - justBefore(time));
    addKey(times[key], key, after, Math.max(speed, corner) * early * early > limit ? early : 0);
  }
  return { times: aligned.times.slice(0, count), values: aligned.values.slice(0, count * width) };
}
