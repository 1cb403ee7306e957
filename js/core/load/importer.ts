// One open import in a growing WebAssembly instance. Nothing that leaves it refers to that instance's memory.
import { checkType, show } from "../checks.js";
import type { ErrorCode } from "../codes.js";
import type { EncodedDescription } from "../description/encode.js";
import { allocating, outOfMemory, RigreelError } from "../errors.js";
import { RR_LIMIT_INFLATED_BYTES, RR_LIMIT_INPUT_BYTES } from "../generated/shared.js";
import type { Limits, LoadOptions, Source } from "../types.js";
import { type Exports, PAGE_BYTES } from "../wasm.js";
import { decodeOutput, outputBytes, readCString } from "./decode.js";
import { gunzip, isGzip } from "./gzip.js";
import { enterInstance, type ImportInstance, leaveInstance, MOST_BYTES } from "./import-instances.js";

// Small enough that a Blob is never in JS memory as a whole, and large enough that waiting for slices costs nothing.
const BLOB_SLICE_BYTES = 16 * 2 ** 20;

/** Works across realms, unlike instanceof. */
export function isBlob(source: unknown): source is Blob {
  return typeof (source as Blob)?.arrayBuffer === "function" && typeof (source as Blob).size === "number";
}

export function toBytes(name: string, source: unknown): Uint8Array {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (/ArrayBuffer]$/.test(show(source))) return new Uint8Array(source as ArrayBuffer);
  throw new TypeError(`${name}, got ${show(source)}`);
}

export const SOURCE_KINDS = "source must be the file's content: an ArrayBuffer, a typed array or a Blob";

function checkLimits(limits: Partial<Limits>): void {
  checkType("limits", limits, "object");
  for (const [name, most] of Object.entries(limits)) {
    if (most === undefined || (typeof most === "number" && most >= 0)) continue;
    throw new RangeError(`limits.${name} must be 0 or more, got ${show(most)}`);
  }
}

export class Importer {
  readonly #instance: ImportInstance;
  /**
   * The limit memoryBytes, which is the maximum of a memory that this import has to itself, so that nothing in C can
   * slip past it. What JS copies out counts too, because as many of the memory's addresses are first set aside.
   */
  readonly #memoryLimit: number | undefined;
  readonly wasm: Exports;
  readonly address: number;

  constructor(module: WebAssembly.Module, options: LoadOptions) {
    if (options.limits !== undefined) checkLimits(options.limits);
    const memoryBytes = options.limits?.memoryBytes ?? Infinity;
    this.#memoryLimit = memoryBytes < MOST_BYTES ? memoryBytes : undefined;
    this.#instance = enterInstance(module, this.#memoryLimit);
    this.wasm = this.#instance.wasm;
    this.address = this.wasm.importOpen(
      options.space === "source",
      options.motionOnly === true,
      options.includeHiddenLayers === true,
      options.span === "keys",
      options.metersPerUnit ?? 0,
      options.resolveResource !== undefined,
      options.resolveStringKeys !== undefined,
    );
    if (this.address !== 0) return;
    leaveInstance(this.#instance);
    throw this.#overLimit() ?? outOfMemory();
  }

  /** Only valid until the next call into WebAssembly, which may grow the memory. */
  get memory(): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#instance.memory.buffer);
  }

  /** The error for a full memory, if it is the limit that keeps it from growing. */
  #overLimit(): RigreelError | undefined {
    const most = this.#memoryLimit;
    if (most === undefined || this.#instance.mostBytes < most) return undefined;
    return new RigreelError(
      "LIMIT_EXCEEDED",
      `the file takes more than ${most} bytes of memory to load, which is the limit "memoryBytes"`,
    );
  }

  /** Runs a function of the import, and throws the import's error if it gives 0. */
  call(run: (wasm: Exports, address: number) => number): number {
    let result: number;
    try {
      if (this.#instance.broken) throw new Error("another load trapped");
      result = run(this.wasm, this.address);
    } catch (cause) {
      this.#instance.broken = true;
      throw new RigreelError("INTERNAL", `rigreel failed on this file, which is a bug: ${cause}`, { cause });
    }
    if (result !== 0) return result >>> 0;
    const code = readCString(this.memory, this.wasm.importErrorCode(this.address)) || "INTERNAL";
    const message = readCString(this.memory, this.wasm.importErrorMessage(this.address));
    if (code === "TypeError") throw new TypeError(message);
    if (code === "RangeError") throw new RangeError(message);
    throw (code === "OUT_OF_MEMORY" && this.#overLimit()) || new RigreelError(code as ErrorCode, message);
  }

  /** Counts memory that the load is about to take outside its instance. */
  spendMemory(byteCount: number): void {
    if (this.#memoryLimit !== undefined && !this.wasm.importSetAside(byteCount))
      throw this.#overLimit() ?? outOfMemory();
  }

  /** What the last call wrote. */
  output(): [key: string, value: unknown][] {
    const { memory, literals } = this.#instance;
    const entries = this.wasm.importOutput(this.address);
    const count = this.wasm.importOutputCount(this.address);
    if (this.#memoryLimit !== undefined) this.spendMemory(outputBytes(memory.buffer, entries, count));
    return allocating(() => decodeOutput(memory.buffer, entries, count, literals));
  }

  /** Copies bytes in, for as long as the import lasts. */
  keep(bytes: Uint8Array): number {
    const address = this.call((wasm, self) => wasm.importAllocate(self, bytes.length));
    this.memory.set(bytes, address);
    return address;
  }

  lowerLimits(limits: Partial<Limits>): void {
    const names: string[] = [];
    while (this.wasm.limitName(names.length)) names.push(readCString(this.memory, this.wasm.limitName(names.length)));
    for (const [name, most] of Object.entries(limits)) {
      if (name === "memoryBytes") continue;
      if (!names.includes(name)) throw new TypeError(`limits.${name} is not one of ${names.join(", ")}, memoryBytes`);
      if (most !== undefined) this.wasm.importLowerLimit(this.address, names.indexOf(name), most);
    }
  }

  /** Gives a promise only for a Blob or gzip. Bytes are copied at once, before the caller can change them. */
  read(source: Source, signal?: AbortSignal): Promise<void> | undefined {
    if (isBlob(source)) return this.#readBlob(source, signal);
    const bytes = toBytes(SOURCE_KINDS, source);
    // A copy, because a Blob cannot be made of shared memory.
    if (isGzip(bytes)) return this.#readBlob(new Blob([bytes.slice()]), signal);
    const address = this.#reserve(bytes.length);
    this.memory.set(bytes, address);
    return undefined;
  }

  describe(description: EncodedDescription): void {
    const address = this.call((wasm, self) => wasm.importAllocate(self, description.byteCount));
    this.wasm.importDescribe(this.address, description.write(this.memory.buffer, address));
  }

  #checkLimit(limit: number, amount: number): void {
    this.call((wasm, self) => wasm.importCheckLimit(self, limit, amount));
  }

  #reserve(size: number): number {
    const address = this.call((wasm, self) => wasm.importReserve(self, size));
    // Readers commonly take about five times the file's size.
    this.#growAhead(size * 5);
    return address;
  }

  async #readBlob(blob: Blob, signal?: AbortSignal): Promise<void> {
    this.#checkLimit(RR_LIMIT_INPUT_BYTES, blob.size);
    if (isGzip(new Uint8Array(await blob.slice(0, 3).arrayBuffer()))) return this.#readGzip(blob, signal);
    const address = this.#reserve(blob.size);
    for (let start = 0; start < blob.size; start += BLOB_SLICE_BYTES) {
      const slice = await blob.slice(start, start + BLOB_SLICE_BYTES).arrayBuffer();
      signal?.throwIfAborted();
      this.memory.set(new Uint8Array(slice), address + start);
    }
  }

  async #readGzip(blob: Blob, signal?: AbortSignal): Promise<void> {
    const pieces: Uint8Array[] = [];
    let size = 0;
    for await (const piece of gunzip(blob)) {
      signal?.throwIfAborted();
      size += piece.length;
      this.#checkLimit(RR_LIMIT_INFLATED_BYTES, size);
      this.#checkLimit(RR_LIMIT_INPUT_BYTES, size);
      this.spendMemory(piece.length);
      pieces.push(piece);
    }
    let address = this.#reserve(size);
    const { memory } = this;
    for (const piece of pieces) {
      memory.set(piece, address);
      address += piece.length;
    }
  }

  // Each growth can start a garbage collection, while pages that are never touched cost nothing.
  #growAhead(byteCount: number): void {
    const { memory, mostBytes } = this.#instance;
    const missing = Math.min(byteCount, mostBytes / 2) - memory.buffer.byteLength;
    try {
      if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
    } catch {
      // The import then grows the memory only as far as it must.
    }
  }

  close(): void {
    if (!this.#instance.broken) this.wasm.importClose(this.address);
    leaveInstance(this.#instance);
  }
}
