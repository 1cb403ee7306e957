// A file's numbers. Each accessor is read when first asked for, and is a view of the file wherever it can be.
import type { GLTF } from "@gltf-transform/core";
import { MeshoptDecoder } from "meshoptimizer/decoder";
import type { Budget } from "./budget.js";
import { invalid } from "./errors.js";

export type Numbers = Int8Array | Uint8Array | Int16Array | Uint16Array | Uint32Array | Float32Array;

interface ArrayType {
  new (length: number): Numbers;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Numbers;
  readonly BYTES_PER_ELEMENT: number;
}

/** For each componentType its array, and what a normalised integer is divided by. */
export const COMPONENTS: Record<number, { Type: ArrayType; fullScale?: number } | undefined> = {
  5120: { Type: Int8Array, fullScale: 127 },
  5121: { Type: Uint8Array, fullScale: 255 },
  5122: { Type: Int16Array, fullScale: 32767 },
  5123: { Type: Uint16Array, fullScale: 65535 },
  5125: { Type: Uint32Array, fullScale: 4294967295 },
  5126: { Type: Float32Array },
};
export const WIDTHS: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };

/** What EXT_meshopt_compression adds to a view. */
export interface PackedView extends GLTF.IBufferView {
  count: number;
  byteStride: number;
  mode: string;
  filter?: string;
}

export const packingOf = (view: GLTF.IBufferView): PackedView | undefined =>
  view.extensions?.EXT_meshopt_compression as PackedView | undefined;

interface Place {
  bufferView: number;
  byteOffset?: number;
  componentType: number;
}

/** The JSON must have passed checkStructure(), or come from a writer. */
export class Accessors {
  readonly #accessors: GLTF.IAccessor[];
  readonly #views: GLTF.IBufferView[];
  readonly #buffers: readonly (Uint8Array | undefined)[];
  readonly #budget: Budget;
  readonly #decoded = new Map<number, Uint8Array>();
  readonly #read = new Map<number, Numbers>();

  constructor({ accessors = [], bufferViews = [] }: GLTF.IGLTF, buffers: (Uint8Array | undefined)[], budget: Budget) {
    this.#accessors = accessors;
    this.#views = bufferViews;
    this.#buffers = buffers;
    this.#budget = budget;
  }

  /** 0 for no accessor. */
  count(index: number | undefined): number {
    return index === undefined ? 0 : this.#accessors[index].count;
  }

  width(index: number): number {
    return WIDTHS[this.#accessors[index].type];
  }

  viewBytes(index: number): Uint8Array {
    const packed = packingOf(this.#views[index]);
    const { buffer, byteOffset = 0, byteLength } = packed ?? this.#views[index];
    const stored = (this.#buffers[buffer] as Uint8Array).subarray(byteOffset, byteOffset + byteLength);
    if (!packed) return stored;
    let bytes = this.#decoded.get(index);
    if (!bytes) {
      bytes = new Uint8Array(packed.count * packed.byteStride);
      MeshoptDecoder.decodeGltfBuffer(bytes, packed.count, packed.byteStride, stored, packed.mode, packed.filter);
      this.#decoded.set(index, bytes);
    }
    return bytes;
  }

  #stored({ bufferView, byteOffset = 0, componentType }: Place, count: number, width: number): Numbers {
    const { Type } = COMPONENTS[componentType] as { Type: ArrayType };
    if (count === 0) return new Type(0);
    const size = Type.BYTES_PER_ELEMENT;
    const stride = (this.#views[bufferView].byteStride ?? width * size) / size;
    if (!Number.isInteger(stride)) throw invalid(`bufferViews[${bufferView}].byteStride must be a multiple of ${size}`);
    const length = (count - 1) * stride + width;
    let { buffer, byteOffset: start } = this.viewBytes(bufferView);
    start += byteOffset;
    // A Node Buffer can start anywhere.
    if (start % size !== 0) {
      this.#budget.inflate(length * size);
      [buffer, start] = [buffer.slice(start, start + length * size), 0];
    }
    const spread = new Type(buffer, start, length);
    if (stride === width) return spread;
    const numbers = new Type(count * width);
    for (let from = 0, to = 0; from < length; from += stride)
      for (let k = 0; k < width; k++) numbers[to++] = spread[from + k];
    return numbers;
  }

  #raw(index: number): Numbers {
    const accessor = this.#accessors[index];
    const { count, componentType, sparse } = accessor;
    const width = this.width(index);
    const stored = accessor.bufferView === undefined ? undefined : this.#stored(accessor as Place, count, width);
    const numbers =
      (sparse ? stored?.slice() : stored) ?? new (COMPONENTS[componentType] as { Type: ArrayType }).Type(count * width);
    if (!sparse) return numbers;
    const places = this.#stored(sparse.indices, sparse.count, 1);
    const values = this.#stored({ ...sparse.values, componentType }, sparse.count, width);
    for (let i = 0; i < places.length; i++) {
      const place = places[i];
      if (!(place >= 0 && place < count))
        throw invalid(`accessors[${index}].sparse has the index ${place}, but only ${count} elements`);
      for (let k = 0; k < width; k++) numbers[place * width + k] = values[i * width + k];
    }
    return numbers;
  }

  /** Always the same array for one accessor, so that what the file shares stays shared. It must not be changed. */
  numbers(index: number): Numbers {
    let numbers = this.#read.get(index);
    if (numbers) return numbers;
    numbers = this.#raw(index);
    const { normalized, componentType } = this.#accessors[index];
    const fullScale = normalized && COMPONENTS[componentType]?.fullScale;
    if (fullScale) {
      this.#budget.inflate(numbers.length * 4);
      const floats = new Float32Array(numbers);
      for (let at = 0; at < floats.length; at++) floats[at] = floats[at] < -fullScale ? -1 : floats[at] / fullScale;
      numbers = floats;
    }
    this.#read.set(index, numbers);
    return numbers;
  }
}
