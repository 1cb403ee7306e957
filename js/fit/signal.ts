// One value over time, known by samples. It asks for more of them until straight lines between them are close enough.
import { addProbes, isInstant, justAfter, justBefore, type Survey, uniteAll } from "./time.js";

/** What a few operations in 32 bits leave of a number's size: differences below it say nothing. */
export const NOISE = 2 ** -21;
/** The share of the tolerance that may lie between samples. The rest is for leaving samples out. */
export const BETWEEN_SAMPLES = 0.25;
/** Radians. A rotation gets a key at least this often, so that players that blend without slerp stay near too. */
export const WIDEST_TURN = Math.PI / 4;
/** Bounds the work on a curve that never smooths out, such as a spin at a million turns a second. */
const MOST_ADDED_SAMPLES = 200_000;
/** Of signals times samples in one read, so that its arrays stay in the cache. */
export const READ_SIZE = 32_768;

/** Where a read left one signal's numbers: those of its i-th time start at `offset + i * stride`. */
export interface Column {
  readonly values: Float32Array;
  readonly offset: number;
  readonly stride: number;
}

/** Signals that are cheaper to sample together than apart. */
export interface Source<Member extends Signal = Signal> {
  readonly signals: readonly Member[];
  /** Gives a column for each of `signals`. */
  read(times: Float64Array, signals: readonly Member[]): Column[];
}

let offsets = new Float64Array(64);

export class Signal {
  readonly isRotation: boolean;
  readonly width: number;
  /** How many numbers offset() writes. */
  readonly dimensions: number;
  /** How far the curve may stray: a distance between values, or radians. */
  tolerance = 0;
  /** The distance below which samples differ by rounding alone. */
  noise = 0;
  /** What each number counts for in a distance, if not 1. */
  levers: Float64Array | undefined;
  /** Set when it ran out of samples. */
  unresolved = false;
  /** About how many lines the smooth spans that were last judged rough would take. */
  lineCount = 0;
  readonly survey: Survey;
  times: Float64Array;
  /** Only one sample's while the signal is constant. */
  values: Float32Array;

  /** The times that the next read is for, and the spans to judge after it, as in a Survey. */
  wanted: Float64Array;
  #spans: readonly number[];
  #incoming: Float32Array | undefined;
  #taken = 0;
  #added = 0;

  constructor(width: number | "rotation", survey: Survey) {
    this.isRotation = width === "rotation";
    this.width = width === "rotation" ? 4 : width;
    this.dimensions = width === "rotation" ? 3 : width;
    this.survey = survey;
    this.times = this.wanted = survey.times;
    this.#spans = survey.spans;
    this.values = new Float32Array(this.width);
  }

  get isConstant(): boolean {
    return this.values.length === this.width;
  }

  /**
   * Writes the way from one sample to another, in a space where the curve between two keys is a straight line and no
   * distance is shorter than the true one: for rotations, the axis times the angle. Gives its squared length.
   */
  offset(from: number, to: number, out: Float64Array, at: number): number {
    const { values, width, levers } = this;
    if (this.isRotation) return turnBetween(values, from * 4, values, to * 4, out, at);
    let squared = 0;
    for (let k = 0; k < width; k++) {
      let part = values[to * width + k] - values[from * width + k];
      if (levers) part *= levers[k];
      out[at + k] = part;
      squared += part * part;
    }
    return squared;
  }

  /** From the first sample to the value that starts at `at`. */
  distanceTo(other: Float32Array, at: number): number {
    if (this.isRotation) return Math.sqrt(turnBetween(this.values, 0, other, at, offsets, 0));
    let squared = 0;
    for (let k = 0; k < this.width; k++) squared += ((other[at + k] - this.values[k]) * (this.levers?.[k] ?? 1)) ** 2;
    return Math.sqrt(squared);
  }

  /** Takes the survey's samples from a read that starts at its `first` time. Most signals turn out constant. */
  takeSurvey(first: number, count: number, { values, offset, stride }: Column): void {
    const { width } = this;
    let row = 0;
    if (this.isConstant) {
      const held = this.values;
      let size = 0;
      for (let k = 0; k < width; k++) {
        if (first === 0) held[k] = values[offset + k];
        size = Math.max(size, Math.abs(held[k]));
      }
      const noise = (size * NOISE) / 2;
      same: for (let at = offset; row < count; row++, at += stride) {
        for (let k = 0; k < width; k++) if (Math.abs(values[at + k] - held[k]) > noise) break same;
      }
      if (row === count) return;
      this.values = new Float32Array(this.times.length * width);
      for (let i = 0; i < (first + row) * width; i++) this.values[i] = held[i % width];
    }
    const own = this.values;
    for (let at = offset + row * stride, to = (first + row) * width; row < count; row++, at += stride) {
      for (let k = 0; k < width; k++) own[to++] = values[at + k];
    }
  }

  /** Takes the wanted samples from a read at `times`. */
  take(times: Float64Array, { values, offset, stride }: Column): void {
    const { width, wanted } = this;
    this.#incoming ??= new Float32Array(wanted.length * width);
    const incoming = this.#incoming;
    let taken = this.#taken;
    for (let row = 0; row < times.length && taken < wanted.length; row++) {
      if (times[row] !== wanted[taken]) continue;
      for (let k = 0; k < width; k++) incoming[taken * width + k] = values[offset + row * stride + k];
      taken++;
    }
    this.#taken = taken;
    if (taken === wanted.length) this.#merge(incoming);
  }

  #merge(incoming: Float32Array): void {
    const { width, wanted, times: oldTimes, values: oldValues } = this;
    const times = new Float64Array(oldTimes.length + wanted.length);
    const values = new Float32Array(times.length * width);
    for (let i = 0, old = 0, added = 0; i < times.length; i++) {
      const isNew = added < wanted.length && wanted[added] < oldTimes[old];
      const source = isNew ? incoming : oldValues;
      const at = (isNew ? added : old) * width;
      times[i] = isNew ? wanted[added++] : oldTimes[old++];
      for (let k = 0; k < width; k++) values[i * width + k] = source[at + k];
    }
    this.times = times;
    this.values = values;
    this.#added += wanted.length;
    this.#incoming = undefined;
    this.#taken = 0;
    this.wanted = wanted.subarray(0, 0);
  }

  /** Judges the newest spans, and says whether it wants more samples. */
  judge(): boolean {
    if (this.isConstant) return false;
    const { times, dimensions: n } = this;
    if (offsets.length < 3 * n) offsets = new Float64Array(3 * n);
    const way = offsets;
    // A cubic strays from the lines between four samples by at most half of how far an inner one is off the line
    // between its neighbours.
    const limit = Math.max(2 * BETWEEN_SAMPLES * this.tolerance, this.noise) ** 2;
    const allowed = Math.max((1 - BETWEEN_SAMPLES) * this.tolerance, this.noise);
    const widest = this.isRotation ? (2 * WIDEST_TURN) ** 2 : Infinity;
    const wanted: number[] = [];
    const spans: number[] = [];
    let lineCount = 0;
    for (const first of this.#spans) {
      const toSecond = this.offset(first, first + 1, way, 0);
      const toThird = this.offset(first, first + 2, way, n);
      const toLast = this.offset(first, first + 3, way, 2 * n);
      const u = (times[first + 1] - times[first]) / (times[first + 2] - times[first]);
      const v = (times[first + 2] - times[first + 1]) / (times[first + 3] - times[first + 1]);
      let early = 0;
      let late = 0;
      let afterSecond = 0;
      for (let k = 0; k < n; k++) {
        const onward = way[2 * n + k] - way[k];
        const a = way[k] - u * way[n + k];
        const b = way[n + k] - way[k] - v * onward;
        early += a * a;
        late += b * b;
        afterSecond += onward * onward;
      }
      if (!(early > limit || late > limit || toLast > widest || toThird > widest)) continue;

      // Jumps lie at keys. When one end holds most of the change, a sample right beside it saves ten rounds.
      const jumpsAtStart = toSecond > 9 * afterSecond;
      const jumpsAtEnd = toLast > 9 * toThird;
      // The acceleration is 18 times an inner sample's offset, and a line strays by an eighth of that.
      if (!jumpsAtStart && !jumpsAtEnd) lineCount += Math.sqrt(((18 / 8) * Math.sqrt(Math.max(early, late))) / allowed);
      for (let part = 0; part < 3; part++) {
        let from = times[first + part];
        const to = times[first + part + 1];
        if (isInstant(from, to)) continue;
        if (part === 0 && jumpsAtStart) {
          from = justAfter(from);
          wanted.push(from);
        }
        const end = part === 2 && jumpsAtEnd ? justBefore(to) : to;
        const position = first + part + wanted.length;
        if (addProbes(wanted, from, end)) spans.push(position);
        if (end !== to) wanted.push(end);
      }
    }
    this.lineCount = lineCount;
    this.unresolved = this.#added + wanted.length > MOST_ADDED_SAMPLES + 8 * (times.length - this.#added);
    if (wanted.length === 0 || this.unresolved) return false;
    this.wanted = new Float64Array(wanted);
    this.#spans = spans;
    return true;
  }
}

/** Writes the shorter turn from one quaternion to another as its axis times its angle, and gives the angle squared. */
function turnBetween(a: Float32Array, i: number, b: Float32Array, j: number, out: Float64Array, at: number): number {
  const x = a[i + 3] * b[j] - a[i] * b[j + 3] - a[i + 1] * b[j + 2] + a[i + 2] * b[j + 1];
  const y = a[i + 3] * b[j + 1] - a[i + 1] * b[j + 3] - a[i + 2] * b[j] + a[i] * b[j + 2];
  const z = a[i + 3] * b[j + 2] - a[i + 2] * b[j + 3] - a[i] * b[j + 1] + a[i + 1] * b[j];
  const w = a[i + 3] * b[j + 3] + a[i] * b[j] + a[i + 1] * b[j + 1] + a[i + 2] * b[j + 2];
  const s = x * x + y * y + z * z;
  // The series of asin(√s) / √s, which is within 3e-8 of the angle up to 0.45 radians.
  const half =
    s < 0.05
      ? 1 + s * (1 / 6 + s * (3 / 40 + s * (15 / 336 + s * (105 / 3456))))
      : Math.atan2(Math.sqrt(s), Math.abs(w)) / Math.sqrt(s);
  const factor = w < 0 ? -2 * half : 2 * half;
  out[at] = x * factor;
  out[at + 1] = y * factor;
  out[at + 2] = z * factor;
  return s * factor * factor;
}

function readInParts<Member extends Signal>(
  source: Source<Member>,
  signals: readonly Member[],
  times: Float64Array,
  take: (signal: Member, column: Column, part: Float64Array, first: number) => void,
): void {
  const size = Math.max(16, Math.floor(READ_SIZE / signals.length));
  for (let first = 0; first < times.length; first += size) {
    const part = times.subarray(first, first + size);
    const columns = source.read(part, signals);
    for (let i = 0; i < signals.length; i++) take(signals[i], columns[i], part, first);
  }
}

/** The first look. All of a source's signals have one survey. */
export function survey<Member extends Signal>(source: Source<Member>): void {
  const { signals } = source;
  if (signals.length === 0) return;
  readInParts(source, signals, signals[0].times, (signal, column, part, first) =>
    signal.takeSurvey(first, part.length, column),
  );
}

export function findRough<Member extends Signal>({ signals }: Source<Member>): Member[] {
  return signals.filter((signal) => signal.judge());
}

/** Samples until each of the rough signals is within its tolerance. */
export function refine<Member extends Signal>(source: Source<Member>, rough = findRough(source)): void {
  while (rough.length > 0) {
    readInParts(source, rough, uniteAll(rough.map(({ wanted }) => wanted)), (signal, column, part) => {
      if (signal.wanted.length > 0) signal.take(part, column);
    });
    rough = rough.filter((signal) => signal.judge());
  }
}
