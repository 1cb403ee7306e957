// One open import in a growing WebAssembly instance. Nothing that leaves it refers to that instance's memory.
import { checkType, show } from "./checks.js";
import type { ErrorCode } from "./codes.js";
import { decodeOutput, readCString } from "./decode.js";
import { allocating, outOfMemory, RigreelError } from "./errors.js";
import type { Limits, LoadOptions, Source } from "./types.js";
import { type Exports, type Instance, instantiate, PAGE_BYTES } from "./wasm.js";

const MEGABYTE = 2 ** 20;
// A memory never shrinks, so one that has grown past this is left to the garbage collector.
const KEPT_BYTES = 32 * MEGABYTE;
const MOST_BYTES = 4096 * MEGABYTE;
// Browsers allow few memories, so many loads at once share them.
const MOST_WORKSHOPS = 8;
const BLOB_SLICE_BYTES = 16 * MEGABYTE;

interface Workshop extends Instance {
  module: WebAssembly.Module;
  literals: Map<number, string>;
  users: number;
  broken: boolean;
}

let workshops: Workshop[] = [];

function isReusable({ memory, broken }: Workshop): boolean {
  return !broken && memory.buffer.byteLength <= KEPT_BYTES;
}

function enterWorkshop(module: WebAssembly.Module): Workshop {
  const usable = workshops.filter((workshop) => workshop.module === module && !workshop.broken);
  let workshop = usable.find(({ users }) => users === 0);
  if (!workshop && usable.length >= MOST_WORKSHOPS) workshop = usable.reduce((a, b) => (b.users < a.users ? b : a));
  if (!workshop) {
    workshop = { ...instantiate(module, KEPT_BYTES, MOST_BYTES), module, literals: new Map(), users: 0, broken: false };
    workshop.wasm.importSeed(Math.random() * 2 ** 32);
    workshops.push(workshop);
  }
  workshop.users++;
  return workshop;
}

function leaveWorkshop(left: Workshop): void {
  left.users--;
  const spare = left.users === 0 && isReusable(left) ? left : workshops.find(({ users }) => users === 0);
  workshops = workshops.filter((workshop) => workshop.users > 0 || (workshop === spare && isReusable(workshop)));
}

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

export class Importer {
  readonly #workshop: Workshop;
  readonly wasm: Exports;
  readonly address: number;

  constructor(module: WebAssembly.Module, options: LoadOptions) {
    this.#workshop = enterWorkshop(module);
    this.wasm = this.#workshop.wasm;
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
    leaveWorkshop(this.#workshop);
    throw outOfMemory();
  }

  /** Only valid until the next call into WebAssembly, which may grow the memory. */
  get memory(): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#workshop.memory.buffer);
  }

  /** Runs a function of the import, and throws the import's error if it gives 0. */
  call(run: (wasm: Exports, address: number) => number): number {
    let result: number;
    try {
      if (this.#workshop.broken) throw new Error("another load trapped");
      result = run(this.wasm, this.address);
    } catch (cause) {
      this.#workshop.broken = true;
      throw new RigreelError("INTERNAL", `rigreel failed on this file, which is a bug: ${cause}`, { cause });
    }
    if (result !== 0) return result >>> 0;
    const code = readCString(this.memory, this.wasm.importErrorCode(this.address)) || "INTERNAL";
    throw new RigreelError(code as ErrorCode, readCString(this.memory, this.wasm.importErrorMessage(this.address)));
  }

  /** What the last call wrote. */
  output(): [key: string, value: unknown][] {
    const { wasm, address } = this;
    const { memory, literals } = this.#workshop;
    return allocating(() =>
      decodeOutput(memory.buffer, wasm.importOutput(address), wasm.importOutputCount(address), literals),
    );
  }

  /** Copies bytes in, for as long as the import lasts. */
  keep(bytes: Uint8Array): number {
    const address = this.call((wasm, self) => wasm.importAllocate(self, bytes.length));
    this.memory.set(bytes, address);
    return address;
  }

  lowerLimits(limits: Partial<Limits>): void {
    checkType("limits", limits, "object");
    const names: string[] = [];
    while (this.wasm.limitName(names.length)) names.push(readCString(this.memory, this.wasm.limitName(names.length)));
    for (const [name, most] of Object.entries(limits)) {
      if (!names.includes(name)) throw new TypeError(`limits.${name} is not one of ${names.join(", ")}`);
      if (most === undefined) continue;
      if (typeof most !== "number" || !(most >= 0))
        throw new RangeError(`limits.${name} must be 0 or more, got ${show(most)}`);
      this.wasm.importLowerLimit(this.address, names.indexOf(name), most);
    }
  }

  /** Gives a promise only for a Blob, so that bytes are copied before the caller can change them. */
  read(source: Source, signal?: AbortSignal): Promise<void> | undefined {
    const bytes = isBlob(source) ? undefined : toBytes(SOURCE_KINDS, source);
    const size = bytes?.length ?? (source as Blob).size;
    const address = this.call((wasm, self) => wasm.importReserve(self, size));
    this.#growAhead(size * 5);
    if (!bytes) return this.#readBlob(source as Blob, address, signal);
    this.memory.set(bytes, address);
    return undefined;
  }

  async #readBlob(blob: Blob, address: number, signal?: AbortSignal): Promise<void> {
    for (let start = 0; start < blob.size; start += BLOB_SLICE_BYTES) {
      const slice = await blob.slice(start, start + BLOB_SLICE_BYTES).arrayBuffer();
      signal?.throwIfAborted();
      this.memory.set(new Uint8Array(slice), address + start);
    }
  }

  // Each growth can start a garbage collection, while pages that are never touched cost nothing.
  #growAhead(byteCount: number): void {
    const { memory } = this.#workshop;
    const missing = Math.min(byteCount, MOST_BYTES / 2) - memory.buffer.byteLength;
    try {
      if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
    } catch {
      // The import then grows the memory only as far as it must.
    }
  }

  close(): void {
    if (!this.#workshop.broken) this.wasm.importClose(this.address);
    leaveWorkshop(this.#workshop);
  }
}
