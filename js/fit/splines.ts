// Motion that bends much within a frame, as captured motion with cubic keys does, would take many rounds of samples to
// follow with lines. One cubic a frame follows it after one round. That is written as it is, or cut into lines by
// arithmetic alone.
import { READ_SIZE, type Signal, type Source, WIDEST_TURN } from "./signal.js";
import type { Curve } from "./simplify.js";
import { isInstant, keyTime, PROBES, type Survey } from "./time.js";

/** From this many lines a frame, cutting cubics up is thrice as fast as choosing among samples, for a third more keys at most. */
const LEAST_LINES_TO_CUT = 2;
/** A cubic key is as large as 2.6 linear ones. It must save a third, since not every importer reads its tangents. */
const LEAST_LINES_TO_KEEP = 4;
/** Each halving takes a smooth curve 16 times nearer. What is still off after these has a jump or a corner. */
const MOST_HALVINGS = 4;
/** Of the tolerance, for a cubic that is cut and for its lines. The rest is for a rotation's curved space. */
const CUBIC_SHARE = 0.2;
const LINE_SHARE = 0.75;
/** The most that a line of length 1 strays from a cubic, for its acceleration at the middle and for its jerk. */
const STRAY_BY_BEND = 1 / 8;
const STRAY_BY_JERK = Math.sqrt(3) / 216;
/** A line is tried a little shorter than the last one suggests, so that the first try mostly holds. */
const AIM = 0.96;
/** A jump at a span's end shows at the nearer check with this part of its size, and all else with more. */
const SEEN_AT_CHECKS = 0.38;

/** Of a span. The cubic passes through its ends and probes, and strays most near the two checks. */
const CHECKS = [0.14, 0.87];
const PLACES = [0, CHECKS[0], PROBES[0], PROBES[1], CHECKS[1], 1];

// A cubic is its start, plus these times its rise, its first slope and its last slope.
const byRise = (u: number): number => u * u * (3 - 2 * u);
const byFirstSlope = (u: number): number => u * (1 - u) * (1 - u);
const byLastSlope = (u: number): number => u * u * (u - 1);
const [RISE, FIRST, LAST] = [byRise, byFirstSlope, byLastSlope].map((weight) => Float64Array.from(PLACES, weight));
const DETERMINANT = FIRST[2] * LAST[3] - FIRST[3] * LAST[2];

/** A piece is its two times, and then a start, an end and two slopes (per span) for each number of the signal. */
const HEAD = 2;
const START = 0;
const END = 1;
const FIRST_SLOPE = 2;
const LAST_SLOPE = 3;
const PER_NUMBER = 4;

interface Span {
  readonly from: number;
  readonly to: number;
}

const middleOf = (from: number, to: number): number => Math.fround((from + to) / 2);
const LEAST_AGREEMENT = Math.cos(WIDEST_TURN / 2);

const signs = new Float64Array(PLACES.length);

class Spline {
  readonly signal: Signal;
  /** The starts of the spans that it still lacks, in order. */
  lacking: number[];
  /** Of the tolerance. */
  readonly #share: number;
  readonly #size: number;
  #pieces: Float64Array;
  #count = 0;

  constructor(signal: Signal, starts: number[], share: number) {
    this.signal = signal;
    this.#share = share;
    this.lacking = starts;
    this.#size = HEAD + PER_NUMBER * signal.width;
    this.#pieces = new Float64Array(Math.ceil(1.25 * starts.length) * this.#size);
  }

  /** Adds the cubic through a span's samples, which start at `values[at]`, if it passes the checks. */
  tryPiece(from: number, to: number, values: Float32Array, at: number, stride: number): boolean {
    const { width, isRotation, tolerance, noise } = this.signal;
    if ((this.#count + 1) * this.#size > this.#pieces.length) {
      const larger = new Float64Array(2 * this.#pieces.length);
      larger.set(this.#pieces);
      this.#pieces = larger;
    }
    for (let place = 1; place < PLACES.length; place++) {
      let agreement = 0;
      for (let k = 0; isRotation && k < 4; k++) agreement += values[at + k] * values[at + place * stride + k];
      if (isRotation && Math.abs(agreement) < LEAST_AGREEMENT) return false;
      signs[place] = agreement < 0 ? -1 : 1;
    }
    const pieces = this.#pieces;
    const piece = this.#count * this.#size;
    let early = 0;
    let late = 0;
    for (let k = 0, out = piece + HEAD; k < width; k++, out += PER_NUMBER) {
      const start = values[at + k];
      const rise = signs[5] * values[at + 5 * stride + k] - start;
      const a = signs[2] * values[at + 2 * stride + k] - start - RISE[2] * rise;
      const b = signs[3] * values[at + 3 * stride + k] - start - RISE[3] * rise;
      const first = (a * LAST[3] - b * LAST[2]) / DETERMINANT;
      const last = (b * FIRST[2] - a * FIRST[3]) / DETERMINANT;
      const offEarly = start + RISE[1] * rise + FIRST[1] * first + LAST[1] * last - signs[1] * values[at + stride + k];
      const offLate =
        start + RISE[4] * rise + FIRST[4] * first + LAST[4] * last - signs[4] * values[at + 4 * stride + k];
      early += offEarly * offEarly;
      late += offLate * offLate;
      pieces[out + START] = start;
      pieces[out + END] = start + rise;
      pieces[out + FIRST_SLOPE] = first;
      pieces[out + LAST_SLOPE] = last;
    }
    const allowed = Math.max(SEEN_AT_CHECKS * this.#share * tolerance, noise);
    // A quaternion moves half as far as it turns.
    if (!(Math.max(early, late) * (isRotation ? 4 : 1) <= allowed * allowed)) return false;
    pieces[piece] = from;
    pieces[piece + 1] = to;
    this.#count++;
    return true;
  }

  #isStill(piece: number): boolean {
    const pieces = this.#pieces;
    for (let at = piece + HEAD; at < piece + this.#size; at += PER_NUMBER) {
      if (pieces[at + START] !== pieces[at + END] || pieces[at + FIRST_SLOPE] || pieces[at + LAST_SLOPE]) return false;
    }
    return true;
  }

  /** Where each piece lies, in the order of time. A pause becomes one, and quaternions run on without a flip. */
  #chain(): number[] {
    const [pieces, size] = [this.#pieces, this.#size];
    const all: number[] = [];
    for (let i = 0; i < this.#count; i++) all.push(i * size);
    const chain: number[] = [];
    for (const piece of all.sort((a, b) => pieces[a] - pieces[b])) {
      const before = chain[chain.length - 1] ?? -1;
      if (before >= 0 && this.#isStill(piece) && this.#isStill(before)) {
        pieces[before + 1] = pieces[piece + 1];
        continue;
      }
      let agreement = 0;
      for (let at = HEAD; this.signal.isRotation && before >= 0 && at < size; at += PER_NUMBER)
        agreement += pieces[before + at + END] * pieces[piece + at + START];
      if (agreement < 0) for (let at = HEAD; at < size; at++) pieces[piece + at] *= -1;
      chain.push(piece);
    }
    return chain;
  }

  toCubicKeys(): Curve {
    const { width, tolerance } = this.signal;
    const [pieces, chain] = [this.#pieces, this.#chain()];
    const times = new Float32Array(chain.length + 1);
    const values = new Float32Array(times.length * 3 * width);
    for (let key = 0; key < chain.length; key++) {
      const piece = chain[key];
      const seconds = pieces[piece + 1] - pieces[piece];
      times[key] = pieces[piece];
      times[key + 1] = pieces[piece + 1];
      for (let k = 0, at = piece + HEAD, out = key * 3 * width; k < width; k++, at += PER_NUMBER, out++) {
        values[out + width] = pieces[at + START];
        values[out + 2 * width] = pieces[at + FIRST_SLOPE] / seconds;
        values[out + 3 * width] = pieces[at + LAST_SLOPE] / seconds;
        values[out + 4 * width] = pieces[at + END];
      }
    }
    return { times, values, interpolation: "cubic", tolerance };
  }

  /** Writes the acceleration at both ends, per span squared. That which keeps a quaternion's length does not count. */
  #readBends(piece: number, atStart: Float64Array, atEnd: Float64Array): void {
    const pieces = this.#pieces;
    const { width, isRotation } = this.signal;
    let outwardAtStart = 0;
    let outwardAtEnd = 0;
    for (let k = 0, at = piece + HEAD; k < width; k++, at += PER_NUMBER) {
      const rise = pieces[at + END] - pieces[at + START];
      atStart[k] = 6 * rise - 4 * pieces[at + FIRST_SLOPE] - 2 * pieces[at + LAST_SLOPE];
      atEnd[k] = 2 * pieces[at + FIRST_SLOPE] + 4 * pieces[at + LAST_SLOPE] - 6 * rise;
      outwardAtStart += atStart[k] * pieces[at + START];
      outwardAtEnd += atEnd[k] * pieces[at + END];
    }
    for (let k = 0, at = piece + HEAD; isRotation && k < 4; k++, at += PER_NUMBER) {
      atStart[k] = 2 * (atStart[k] - outwardAtStart * pieces[at + START]);
      atEnd[k] = 2 * (atEnd[k] - outwardAtEnd * pieces[at + END]);
    }
  }

  /** The times of lines that follow the pieces, or undefined if 32-bit times leave no room for them. */
  #cut(chain: readonly number[]): Float32Array | undefined {
    const pieces = this.#pieces;
    const { width, tolerance, noise } = this.signal;
    const allowed = Math.max(LINE_SHARE * tolerance, noise);
    const [atStart, atEnd] = [new Float64Array(width), new Float64Array(width)];
    const times = [pieces[chain[0]]];
    for (const piece of chain) {
      const from = pieces[piece];
      const to = pieces[piece + 1];
      this.#readBends(piece, atStart, atEnd);
      // The square of the acceleration at u is a + 2 b u + c u u.
      let a = 0;
      let b = 0;
      let c = 0;
      for (let k = 0; k < width; k++) {
        a += atStart[k] * atStart[k];
        b += atStart[k] * (atEnd[k] - atStart[k]);
        c += (atEnd[k] - atStart[k]) * (atEnd[k] - atStart[k]);
      }
      const jerk = Math.sqrt(c);
      for (let u = 0, length = 1; ; ) {
        const reachesEnd = length >= 1 - u;
        if (reachesEnd) length = 1 - u;
        const middle = u + length / 2;
        const bend = Math.sqrt(Math.abs(a + middle * (2 * b + middle * c)));
        const stray = length * length * (STRAY_BY_BEND * bend + STRAY_BY_JERK * jerk * length);
        if (stray <= allowed) {
          if (reachesEnd) break;
          u += length;
          const time = from + u * (to - from);
          if (isInstant(time, to)) break;
          times.push(time);
        }
        length *= Math.min(2, AIM * Math.sqrt(allowed / stray));
        if (!(length > 0) || isInstant(to - length * (to - from), to)) return undefined;
      }
      times.push(to);
    }
    return new Float32Array(times);
  }

  toLinearKeys(): Curve | undefined {
    const { width, tolerance, isRotation } = this.signal;
    const [pieces, chain] = [this.#pieces, this.#chain()];
    const times = this.#cut(chain);
    if (!times) return undefined;
    const values = new Float32Array(times.length * width);
    for (let key = 0, i = 0; key < times.length; key++) {
      if (times[key] > pieces[chain[i] + 1]) i++;
      const piece = chain[i];
      const u = (times[key] - pieces[piece]) / (pieces[piece + 1] - pieces[piece]);
      const rise = byRise(u);
      const first = byFirstSlope(u);
      const last = byLastSlope(u);
      let squared = 0;
      for (let k = 0, at = piece + HEAD; k < width; k++, at += PER_NUMBER) {
        const start = pieces[at + START];
        const value =
          start + rise * (pieces[at + END] - start) + first * pieces[at + FIRST_SLOPE] + last * pieces[at + LAST_SLOPE];
        values[key * width + k] = value;
        squared += value * value;
      }
      if (isRotation) for (let k = 0, factor = 1 / Math.sqrt(squared); k < 4; k++) values[key * 4 + k] *= factor;
    }
    return { times, values, interpolation: "linear", tolerance };
  }
}

/** Gives each spline the pieces that it lacks among these spans, and gives the halves of those that some still lack. */
function fitSpans(source: Source, splines: readonly Spline[], spans: readonly Span[]): Span[] {
  const signals = splines.map(({ signal }) => signal);
  const lacking = splines.map((): number[] => []);
  const next = new Uint32Array(splines.length);
  const isHalved = new Uint8Array(spans.length);
  const size = Math.ceil(READ_SIZE / (PLACES.length * splines.length));
  for (let first = 0; first < spans.length; first += size) {
    const count = Math.min(size, spans.length - first);
    const times = new Float64Array(count * PLACES.length);
    for (let i = 0, at = 0; i < count; i++) {
      const { from, to } = spans[first + i];
      for (let place = 0; place < PLACES.length; place++) times[at++] = from + PLACES[place] * (to - from);
    }
    const columns = source.read(times, signals);
    for (const [which, spline] of splines.entries()) {
      const { values, offset, stride } = columns[which];
      for (let i = 0; i < count; i++) {
        const { from, to } = spans[first + i];
        if (spline.lacking[next[which]] !== from) continue;
        next[which]++;
        if (spline.tryPiece(from, to, values, offset + i * PLACES.length * stride, stride)) continue;
        lacking[which].push(from, middleOf(from, to));
        isHalved[first + i] = 1;
      }
    }
  }
  for (const [which, spline] of splines.entries()) spline.lacking = lacking[which];
  return spans
    .filter((_, i) => isHalved[i])
    .flatMap(({ from, to }) => [
      { from, to: middleOf(from, to) },
      { from: middleOf(from, to), to },
    ]);
}

/** From each key or frame of a survey to the next, at 32-bit times. Undefined if some leave no room for halving. */
function spansOf({ times, spans }: Survey): Span[] | undefined {
  if (times.length !== 3 * spans.length + 1) return undefined;
  const all = spans.map((first) => ({ from: keyTime(times[first]), to: keyTime(times[first + 3]) }));
  return all.some(({ from, to }) => isInstant(to - (to - from) / 2 ** MOST_HALVINGS, to)) ? undefined : all;
}

/**
 * Curves for those of a source's signals that are smooth and would need many lines. They have been judged once.
 * With `isKept` the curves are cubic, and else linear.
 */
export function fitSplines(source: Source, signals: readonly Signal[], isKept: boolean): Map<Signal, Curve> {
  const curves = new Map<Signal, Curve>();
  const least = isKept ? LEAST_LINES_TO_KEEP : LEAST_LINES_TO_CUT;
  const lively = signals.filter(({ lineCount, survey }) => lineCount >= least * survey.spans.length);
  let spans = lively.length > 0 ? spansOf(lively[0].survey) : undefined;
  if (!spans) return curves;
  const starts = spans.map(({ from }) => from);
  let splines = lively.map((each) => new Spline(each, starts, isKept ? 1 : CUBIC_SHARE));
  for (let halvings = 0; halvings <= MOST_HALVINGS && splines.length > 0; halvings++) {
    spans = fitSpans(source, splines, spans);
    for (const spline of splines.filter(({ lacking }) => lacking.length === 0)) {
      const curve = isKept ? spline.toCubicKeys() : spline.toLinearKeys();
      if (curve) curves.set(spline.signal, curve);
    }
    splines = splines.filter(({ lacking }) => lacking.length > 0);
  }
  return curves;
}
