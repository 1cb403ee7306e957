// Keys are stored at 32-bit times, so a jump is two keys at neighbouring times of that lattice.

/** Near 0 the lattice is finer than any player's clock, so keys stay at least this many seconds apart. */
const LEAST_GAP = 1e-6;
/** Times that were ticks miss a round number by less than this, and their keys should not lie a step before it. */
const SLACK = 1e-9;

const float = new Float32Array(1);
const bits = new Uint32Array(float.buffer);

function roundDown(time: number): number {
  float[0] = time;
  if (float[0] > time) bits[0]--;
  return float[0];
}

/** Never later than `time`, so that a player at exactly the time of a jump shows what follows it. */
export function keyTime(time: number): number {
  return time < LEAST_GAP / 2 ? 0 : roundDown(time + SLACK);
}

export function justBefore(time: number): number {
  return roundDown(Math.max(0, keyTime(time) - LEAST_GAP));
}

export function justAfter(time: number): number {
  float[0] = time + LEAST_GAP;
  if (float[0] < time + LEAST_GAP) bits[0]++;
  return float[0];
}

/** Whether there is no room for more keys between two times. */
export function isInstant(from: number, to: number): boolean {
  return to - from <= 6 * Math.max(LEAST_GAP, to * 2 ** -23);
}

/** Where a span is tested. They are not quite its thirds, since a spin of three whole turns looks still at those. */
export const PROBES = [0.3217, 0.6583] as const;

/** Adds the times of a span's probes, and says whether there was room. */
export function addProbes(times: number[], from: number, to: number): boolean {
  if (isInstant(from, to)) return false;
  times.push(Math.fround(from + PROBES[0] * (to - from)), Math.fround(from + PROBES[1] * (to - from)));
  return true;
}

/** The union of two rising lists. It is the first itself if the second adds nothing. */
export function unite(a: Float64Array, b: Float64Array): Float64Array {
  if (a === b || b.length === 0) return a;
  if (a.length === 0) return b;
  let [i, j] = [0, 0];
  for (; i < a.length && j < b.length && a[i] <= b[j]; i++) if (a[i] === b[j]) j++;
  if (j === b.length) return a;
  const union = new Float64Array(a.length + b.length - j);
  union.set(a.subarray(0, i));
  let count = i;
  while (i < a.length && j < b.length) {
    const time = Math.min(a[i], b[j]);
    union[count++] = time;
    if (a[i] === time) i++;
    if (b[j] === time) j++;
  }
  while (i < a.length) union[count++] = a[i++];
  while (j < b.length) union[count++] = b[j++];
  return union.subarray(0, count);
}

/** Unites by halves, so that many different lists cost n log n. */
export function uniteAll(lists: readonly Float64Array[], from = 0, to = lists.length): Float64Array {
  if (to - from <= 1) return lists[from] ?? new Float64Array(0);
  const middle = (from + to) >> 1;
  return unite(uniteAll(lists, from, middle), uniteAll(lists, middle, to));
}

/** How many of the rising `times` are at or before `time`. */
export function countUpTo(times: ArrayLike<number>, time: number): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The times of a first look at a signal. Each of `spans` is the first of four: two keys, and probes between them. */
export interface Survey {
  readonly times: Float64Array;
  readonly spans: readonly number[];
}

/** A part of a clip. Its own times run from 0 to `duration`. */
export class Range {
  readonly from: number;
  readonly to: number;
  readonly duration: number;
  readonly #start: number;
  readonly longestSpan: number;

  /** `start` is the clip's. It is looked at at least every `longestSpan` seconds, keys or none. */
  constructor(start: number, from: number, to: number, longestSpan: number) {
    this.#start = start;
    this.from = from;
    this.to = to;
    this.duration = to - from;
    this.longestSpan = longestSpan;
  }

  /** How many spans even a signal without keys has. */
  get leastSpans(): number {
    return this.duration / this.longestSpan;
  }

  clipTime(time: number): number {
    if (time >= this.duration) return this.to;
    // Offsets were taken from a key's time and are added back, and rounding must not leave that just before the key.
    return this.from + time + 4 * Number.EPSILON * (Math.abs(this.#start) + Math.abs(this.from) + time);
  }

  /** One span over the whole range. */
  glance(): Survey {
    const times = [0];
    const spans = addProbes(times, 0, this.duration) ? [0] : [];
    return { times: new Float64Array(keyTime(this.duration) > 0 ? [...times, this.duration] : times), spans };
  }

  /** `keys` rise, and are in the clip's time. */
  survey(keys: Float64Array): Survey {
    const times = [0];
    const spans: number[] = [];
    const reach = (time: number) => {
      const last = times.length - 1;
      if (keyTime(time) === keyTime(times[last]) || time - times[last] < LEAST_GAP / 2) {
        times[last] = time;
        return;
      }
      if (addProbes(times, times[last], time)) spans.push(last);
      times.push(time);
    };
    const end = countUpTo(keys, this.to);
    for (let key = countUpTo(keys, this.from); key <= end; key++) {
      const start = times[times.length - 1];
      const time = key < end ? keys[key] - this.from : this.duration;
      const parts = Math.round((time - start) / this.longestSpan);
      for (let part = 1; part < parts; part++) reach(start + ((time - start) * part) / parts);
      reach(time);
    }
    return { times: new Float64Array(times), spans };
  }
}
