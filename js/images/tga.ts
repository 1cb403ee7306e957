// TGA, which FBX files often hold and no browser decodes.

export interface Pixels {
  width: number;
  height: number;
  /** rgba, top row first. */
  data: Uint8Array;
  /** Whether the file has an alpha channel that counts, even if it is opaque throughout. */
  hasAlpha: boolean;
}

const HEADER_BYTES = 18;
const MAPPED = 1;
const TRUE_COLOR = 2;
const GREY = 3;
const RUN_LENGTH = 8;
const LONGEST_RUN = 128;
const MOST_PIXELS = 2 ** 28;
const OPAQUE = 255 << 24;

/** TGA has no signature, so this asks whether the header makes sense. */
export function looksLikeTga(bytes: Uint8Array): boolean {
  if (bytes.length < HEADER_BYTES || bytes[1] > 1) return false;
  return [MAPPED, TRUE_COLOR, GREY].includes(bytes[2] & ~RUN_LENGTH) && [8, 15, 16, 24, 32].includes(bytes[16]);
}

/** One pixel as little-endian rgba. */
function readColor(bytes: Uint8Array, at: number, size: number, grey: boolean): number {
  if (grey) return (bytes[at] * 0x010101) | ((size > 1 ? bytes[at + 1] : 255) << 24);
  if (size > 2)
    return bytes[at + 2] | (bytes[at + 1] << 8) | (bytes[at] << 16) | ((size > 3 ? bytes[at + 3] : 255) << 24);
  const packed = bytes[at] | (bytes[at + 1] << 8);
  const widen = (shift: number) => Math.round((((packed >> shift) & 31) * 255) / 31);
  return widen(10) | (widen(5) << 8) | (widen(0) << 16) | (packed & 0x8000 ? OPAQUE : 0);
}

/**
 * Many writers leave the header's count of alpha bits at 0 over a real channel, and others leave zeros in a channel that
 * they do not use. So an undeclared byte of alpha counts unless it is 0 throughout. The top bit of a 16-bit colour is
 * often noise, and counts only when it is declared and set somewhere.
 */
function alphaCounts(colors: Int32Array, colorBits: number, grey: boolean, declared: boolean): boolean {
  const isUsed = () => colors.some((color) => (color & OPAQUE) !== 0);
  if (colorBits === (grey ? 16 : 32)) return declared || isUsed();
  return colorBits === 16 && declared && isUsed();
}

/** Throws an Error that names the cause. */
export function decodeTga(bytes: Uint8Array): Pixels {
  const word = (at: number) => bytes[at] | (bytes[at + 1] << 8);
  const kind = bytes[2] & ~RUN_LENGTH;
  const packed = (bytes[2] & RUN_LENGTH) !== 0;
  const [width, height, size] = [word(12), word(14), (bytes[16] + 7) >> 3];
  const paletteAt = HEADER_BYTES + bytes[0];
  const [paletteStart, paletteLength, entrySize] = [word(3), bytes[1] * word(5), (bytes[7] + 7) >> 3];
  const colorSize = kind === MAPPED ? entrySize : size;
  const count = width * height;
  let at = paletteAt + paletteLength * entrySize;

  if (count === 0 || count > MOST_PIXELS) throw new Error(`the TGA is ${width} by ${height} pixels`);
  if (kind !== GREY && (colorSize < 2 || colorSize > 4)) throw new Error("the TGA has an unknown colour depth");
  // Checked before allocating, so that a few bytes cannot ask for a gigabyte.
  if (at + (count * size) / (packed ? LONGEST_RUN : 1) > bytes.length) throw new Error("the TGA is cut short");

  const next = (): number => {
    const start = at;
    at += size;
    if (at > bytes.length) throw new Error("the TGA is cut short");
    if (kind !== MAPPED) return readColor(bytes, start, size, kind === GREY);
    const entry = (size > 1 ? word(start) : bytes[start]) - paletteStart;
    if (entry < 0 || entry >= paletteLength) throw new Error("the TGA names a colour that its palette lacks");
    return readColor(bytes, paletteAt + entry * entrySize, entrySize, false);
  };

  const colors = new Int32Array(count);
  for (let done = 0; done < count; ) {
    const packet = packed ? bytes[at++] : 0;
    const end = packed ? Math.min(count, done + (packet & 127) + 1) : count;
    if (packet & 128) colors.fill(next(), done, end);
    else for (let pixel = done; pixel < end; pixel++) colors[pixel] = next();
    done = end;
  }

  const [fromRight, fromTop] = [(bytes[17] & 16) !== 0, (bytes[17] & 32) !== 0];
  // Reversing the whole image turns both axes; reversing each row then settles left and right.
  if (!fromTop) colors.reverse();
  if (fromRight === fromTop)
    for (let row = 0; row < height; row++) colors.subarray(row * width, (row + 1) * width).reverse();
  const hasAlpha = alphaCounts(colors, bytes[kind === MAPPED ? 7 : 16], kind === GREY, (bytes[17] & 15) !== 0);
  if (!hasAlpha) for (let pixel = 0; pixel < count; pixel++) colors[pixel] |= OPAQUE;
  return { width, height, data: new Uint8Array(colors.buffer), hasAlpha };
}
