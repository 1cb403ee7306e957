// Curves for what is not a transform, such as morph weights, which are read from a pose one time after another.
import { NOISE, refine, Signal, type Source, survey } from "./signal.js";
import type { Survey } from "./time.js";
import type { Timeline } from "./timeline.js";

/** Some neighbouring numbers of a row. */
export interface Field {
  readonly offset: number;
  readonly width: number;
}

export interface ValueSource extends Source {
  /** Samples until each signal is within the tolerance that it has been given. */
  refine(): void;
}

/** The largest size of any of its numbers so far. */
export function largestOf({ values, levers, width }: Signal): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++)
    largest = Math.max(largest, Math.abs(levers ? values[i] * levers[i % width] : values[i]));
  return largest;
}

/** Takes the first look at each field. `readRows` gives a row of `stride` numbers for each of the clip's times. */
export function surveyValues(
  timeline: Timeline,
  times: Survey,
  fields: readonly Field[],
  stride: number,
  readRows: (clipTimes: Float64Array) => Float32Array,
): ValueSource {
  const offsets = new Map(fields.map(({ offset, width }) => [new Signal(width, times), offset]));
  const source: ValueSource = {
    signals: [...offsets.keys()],
    read(at, signals) {
      const values = readRows(timeline.clipTimes(at));
      return signals.map((signal) => ({ values, offset: offsets.get(signal) ?? 0, stride }));
    },
    refine() {
      for (const signal of source.signals) signal.noise = largestOf(signal) * NOISE;
      refine(source);
    },
  };
  survey(source);
  return source;
}

/** Makes `readRows` from a function that gives one row. */
export function rowByRow(stride: number, readRow: (clipTime: number) => ArrayLike<number>) {
  return (clipTimes: Float64Array): Float32Array => {
    const rows = new Float32Array(clipTimes.length * stride);
    for (let i = 0; i < clipTimes.length; i++) rows.set(readRow(clipTimes[i]), i * stride);
    return rows;
  };
}
