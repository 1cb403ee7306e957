// The arrays of NumPy's .npy format.

const ITEM_BYTES = { "<f8": 8, "<f4": 4, "<i4": 4, "<i8": 8, "|b1": 1 };

export type ItemType = keyof typeof ITEM_BYTES;

/** Gives the items in order, a piece at a time, and may be asked for them again. */
type Pieces = () => Iterable<ArrayBufferView>;

export interface NpyArray {
  name: string;
  type: string;
  /** Empty for a single value. */
  shape: number[];
  byteCount: number;
  pieces: Pieces;
}

export function* mapped<T, U>(items: Iterable<T>, change: (item: T) => U): Generator<U> {
  for (const item of items) yield change(item);
}

export function numbers(name: string, type: ItemType, shape: number[], data: ArrayBufferView | Pieces): NpyArray {
  const byteCount = shape.reduce((count, size) => count * size, ITEM_BYTES[type]);
  return { name, type, shape, byteCount, pieces: typeof data === "function" ? data : () => [data] };
}

/** Fixed-width UTF-32, which loads without pickle. */
export function strings(name: string, texts: string[], shape = [texts.length]): NpyArray {
  const width = texts.reduce((most, text) => Math.max(most, [...text].length), 1);
  const item = new Uint32Array(width);
  const pieces: Pieces = () =>
    mapped(texts, (text) => {
      item.fill(0).set(Array.from(text, (character) => character.codePointAt(0) as number));
      return item;
    });
  return { name, type: `<U${width}`, shape, byteCount: 4 * width * texts.length, pieces };
}

/** A pose stores its matrices by columns, and NumPy by rows. */
export function transposed(matrices: Float32Array): Float32Array {
  const out = new Float32Array(matrices.length);
  for (let i = 0; i < out.length; i++) out[i] = matrices[(i & ~15) | ((i & 3) << 2) | ((i >> 2) & 3)];
  return out;
}

/** Version 1.0 of the format, padded so that the data starts at a multiple of 64 bytes. */
export function npyHeader({ type, shape }: NpyArray): Uint8Array {
  const sizes = shape.length > 0 ? `${shape.join(", ")},` : "";
  const start = `\x93NUMPY\x01\x00\0\0{'descr': '${type}', 'fortran_order': False, 'shape': (${sizes}), }`;
  const header = Buffer.from(`${start.padEnd(start.length | 63)}\n`, "latin1");
  header.writeUInt16LE(header.length - 10, 8);
  return header;
}
