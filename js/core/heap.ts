// A WebAssembly memory of fixed size, shared out from JS. It never grows, so views of it never detach.
import { type Exports, instantiate } from "./wasm.js";

export const align = (byteCount: number): number => Math.ceil(byteCount / 16) * 16;

export class Heap {
  readonly module: WebAssembly.Module;
  readonly wasm: Exports;
  readonly buffer: ArrayBuffer;
  readonly bytes: Uint8Array;
  readonly floats: Float32Array;
  readonly doubles: Float64Array;
  readonly integers: Int32Array;
  /** False for the heap of one large scene, which a small one must not keep alive. */
  readonly shared: boolean;
  usedBytes = 0;
  // The start and end of each free range, in order.
  readonly #free: number[];

  constructor(module: WebAssembly.Module, byteCount: number, shared: boolean) {
    const { wasm, memory } = instantiate(module, byteCount);
    this.module = module;
    this.wasm = wasm;
    this.buffer = memory.buffer;
    this.bytes = new Uint8Array(this.buffer);
    this.floats = new Float32Array(this.buffer);
    this.doubles = new Float64Array(this.buffer);
    this.integers = new Int32Array(this.buffer);
    this.shared = shared;
    // A vector load at the end of the last array may read a little past it.
    this.#free = [align(wasm.heapStart()), this.buffer.byteLength - 16];
  }

  /** The address of `byteCount` bytes, a multiple of 16 above 0; or 0 if they do not fit. */
  allocate(byteCount: number): number {
    const free = this.#free;
    for (let i = 0; i < free.length; i += 2) {
      const start = free[i];
      if (free[i + 1] - start < byteCount) continue;
      free[i] += byteCount;
      if (free[i] === free[i + 1]) free.splice(i, 2);
      this.usedBytes += byteCount;
      return start;
    }
    return 0;
  }

  /** Fills a C struct whose fields are all 32 bits wide. `offsets` is its generated layout. */
  writeStruct<Offsets extends Record<string, number>>(
    address: number,
    offsets: Offsets,
    values: Record<Exclude<keyof Offsets, "sizeof">, number>,
  ): void {
    for (const [field, value] of Object.entries<number>(values)) this.integers[(address + offsets[field]) / 4] = value;
  }

  release(start: number, byteCount: number): void {
    const free = this.#free;
    let after = 0;
    for (let end = free.length / 2; after < end; ) {
      const middle = (after + end) >>> 1;
      if (free[middle * 2] < start) after = middle + 1;
      else end = middle;
    }
    // A boundary that two ranges would share is dropped, which joins them.
    const joinsBefore = free[after * 2 - 1] === start;
    const joinsAfter = free[after * 2] === start + byteCount;
    const boundaries = [...(joinsBefore ? [] : [start]), ...(joinsAfter ? [] : [start + byteCount])];
    free.splice(after * 2 - Number(joinsBefore), Number(joinsBefore) + Number(joinsAfter), ...boundaries);
    this.usedBytes -= byteCount;
  }
}
