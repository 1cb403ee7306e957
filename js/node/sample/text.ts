// Builds text as bytes in one reused buffer. Printing numbers is most of the work of CSV and JSON Lines.

const PIECE_BYTES = 1 << 18;
/** Enough for any number as JavaScript prints it. */
const NUMBER_BYTES = 32;
const [MINUS, POINT, ZERO] = Buffer.from("-.0");
/** Well above the rounding error of a scaled value, which is below 2^31. */
const MARGIN = 2e-6;

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, i) => Number(`1e${i}`));

// By a float32's exponent bits: the number of decimals that scales it to between 10^8 and 2 * 10^9, that scale, and
// half the gap to the next float32 at that scale. The scale is 0 for values too large to have a fraction.
const DECIMALS = Int32Array.from({ length: 256 }, (_, bits) => 8 - Math.floor((bits - 127) * Math.log10(2)));
const SCALES = Float64Array.from(DECIMALS, (decimals, bits) => (bits > 0 && bits < 150 ? Number(`1e${decimals}`) : 0));
const HALF_GAPS = SCALES.map((scale, bits) => scale * 2 ** (bits - 151));

/** The slow way to the same result, for the values that the quick way cannot decide. */
function shortestBySearch(value: number): string {
  for (let digits = 1; ; digits++) {
    const longer = value.toExponential(digits);
    // toPrecision() takes a tie away from zero, and the quick way takes it to the even digit.
    const evenTie = Number(longer) === value && /[02468]\.?5e/.test(longer) ? [longer.replace("5e", "e")] : [];
    // What reads back as a power of two lies mostly above it, so the nearest decimal is not the only one to try.
    const nearby = [value, value * (1 + 2 ** -26)].map((centre) => centre.toPrecision(digits));
    const found = [...evenTie, ...nearby].map(Number).find((near) => Math.fround(near) === value);
    if (found !== undefined) return String(found);
  }
}

/** A float32 as the number that prints as briefly as TextBuffer would write it. For a few numbers, since it is slow. */
export const shortestDecimal = (value: number): number =>
  Number.isFinite(value) ? Number(shortestBySearch(value)) : value;

export class TextBuffer {
  #bytes = new Uint8Array(2 * PIECE_BYTES);
  #size = 0;

  /** `nonFinite` stands for NaN and the infinities, where the format cannot spell them. */
  constructor(readonly nonFinite?: string) {}

  get isFull(): boolean {
    return this.#size >= PIECE_BYTES;
  }

  /** Empties the buffer. The result is valid until the next write. */
  take(): Uint8Array {
    const piece = this.#bytes.subarray(0, this.#size);
    this.#size = 0;
    return piece;
  }

  #reserve(count: number): Uint8Array {
    if (this.#size + count > this.#bytes.length) {
      const larger = new Uint8Array(2 * (this.#size + count));
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    return this.#bytes;
  }

  byte(value: number): void {
    this.#reserve(1)[this.#size++] = value;
  }

  bytes(values: Uint8Array): void {
    const count = values.length;
    const bytes = this.#reserve(count);
    const at = this.#size;
    // The call costs more than a short loop.
    if (count > 16) bytes.set(values, at);
    else for (let i = 0; i < count; i++) bytes[at + i] = values[i];
    this.#size = at + count;
  }

  ascii(text: string): void {
    const bytes = this.#reserve(text.length);
    for (let i = 0; i < text.length; i++) bytes[this.#size++] = text.charCodeAt(i);
  }

  /** `count` numbers, each after the `separator` byte. */
  floats(separator: number, values: Float32Array, start: number, count: number): void {
    for (let i = start; i < start + count; i++) {
      this.byte(separator);
      this.float(values, i);
    }
  }

  /**
   * The shortest decimal that reads back as the same float32, spelt as JavaScript would. It takes an array and an
   * index because a fraction passed by value is boxed.
   */
  float(values: Float32Array, index: number): void {
    const value = values[index];
    const bytes = this.#reserve(NUMBER_BYTES);
    if (value === 0 || value === 1) {
      bytes[this.#size++] = ZERO + value;
      return;
    }
    float[0] = value;
    const exponentBits = (floatBits[0] >>> 23) & 0xff;
    const scaled = Math.abs(value) * SCALES[exponentBits];
    const halfGap = HALF_GAPS[exponentBits];
    // All that lies strictly between these reads back as `value`. The gap below a power of two is half as wide.
    const lowEnd = scaled - ((floatBits[0] & 0x7fffff) === 0 ? halfGap / 2 : halfGap);
    const highEnd = scaled + halfGap;
    let low = (lowEnd + MARGIN) | 0;
    let high = (highEnd + MARGIN) | 0;
    if (!(lowEnd - low > MARGIN && highEnd - high > MARGIN)) {
      this.ascii(Number.isFinite(value) ? shortestBySearch(value) : (this.nonFinite ?? String(value)));
      return;
    }
    // Drops digits for as long as a whole number is left in (low, high], then takes the one nearest the value,
    // or the even one of two.
    let dropped = 0;
    for (; ((high / 10) | 0) > ((low / 10) | 0); dropped++) {
      high = (high / 10) | 0;
      low = (low / 10) | 0;
    }
    const raised = scaled / POWERS_OF_TEN[dropped] + 0.5;
    const nearest = (raised | 0) === raised ? raised & ~1 : raised | 0;
    if (value < 0) bytes[this.#size++] = MINUS;
    this.#decimal(Math.min(Math.max(nearest, low + 1), high), DECIMALS[exponentBits] - dropped);
  }

  /** Writes digits / 10^decimals into room that is reserved already. */
  #decimal(digits: number, decimals: number): void {
    let count = 9;
    while (digits < POWERS_OF_TEN[count - 1]) count--;
    if (decimals - count < 6) this.#fixed(digits, decimals, count);
    else {
      this.#fixed(digits, count - 1, count);
      this.ascii("e-");
      const exponent = decimals - count + 1;
      this.#fixed(exponent, 0, exponent < 10 ? 1 : 2);
    }
  }

  #fixed(digits: number, decimals: number, count: number): void {
    const bytes = this.#bytes;
    const start = this.#size;
    const point = decimals > 0 ? start + Math.max(count - decimals, 1) : -1;
    const end = decimals > 0 ? point + 1 + decimals : start + count;
    let rest = digits | 0;
    for (let at = end - 1; at >= start; at--) {
      if (at === point) bytes[at] = POINT;
      else {
        const next = (rest / 10) | 0;
        bytes[at] = ZERO + rest - next * 10;
        rest = next;
      }
    }
    this.#size = end;
    for (let zeros = -decimals; zeros > 0; zeros--) bytes[this.#size++] = ZERO;
  }
}
