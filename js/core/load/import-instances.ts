// The growing WebAssembly instances that imports run in.
import { RigreelError } from "../errors.js";
import { type Instance, instantiate } from "../wasm.js";

const MEGABYTE = 2 ** 20;
// A memory never shrinks, so one that has grown past this is left to the garbage collector.
const KEPT_BYTES = 32 * MEGABYTE;
/** All that 32-bit addresses reach. */
export const MOST_BYTES = 4096 * MEGABYTE;
/** Holds the module's stack and static data, and a small file. */
const LEAST_BYTES = MEGABYTE;
// Browsers allow few memories, so many loads at once share them.
const MOST_SHARED = 8;

export interface ImportInstance extends Instance {
  module: WebAssembly.Module;
  /** The module's string literals, by address. */
  literals: Map<number, string>;
  /** What its memory can grow to. */
  mostBytes: number;
  users: number;
  /** It has trapped, so its heap cannot be trusted. */
  broken: boolean;
}

let shared: ImportInstance[] = [];

// Some browsers, mostly on phones, reserve a memory's whole maximum at once, and refuse one that they cannot.
function createInstance(module: WebAssembly.Module, byteCount: number, mostBytes: number): ImportInstance {
  let instance: Instance;
  try {
    instance = instantiate(module, byteCount, mostBytes);
  } catch (error) {
    if (error instanceof RigreelError && mostBytes / 2 >= KEPT_BYTES)
      return createInstance(module, byteCount, mostBytes / 2);
    throw error;
  }
  instance.wasm.importSeed(Math.random() * 2 ** 32);
  return { ...instance, module, literals: new Map(), mostBytes, users: 0, broken: false };
}

function isReusable({ memory, broken }: ImportInstance): boolean {
  return !broken && memory.buffer.byteLength <= KEPT_BYTES;
}

/** With `mostBytes`, the instance is the caller's alone, and its memory cannot grow past that. */
export function enterInstance(module: WebAssembly.Module, mostBytes?: number): ImportInstance {
  if (mostBytes !== undefined) return createInstance(module, LEAST_BYTES, Math.max(LEAST_BYTES, mostBytes));
  const usable = shared.filter((instance) => instance.module === module && !instance.broken);
  let instance = usable.find(({ users }) => users === 0);
  if (!instance && usable.length >= MOST_SHARED) instance = usable.reduce((a, b) => (b.users < a.users ? b : a));
  if (!instance) {
    instance = createInstance(module, KEPT_BYTES, MOST_BYTES);
    shared.push(instance);
  }
  instance.users++;
  return instance;
}

export function leaveInstance(left: ImportInstance): void {
  if (!shared.includes(left)) return;
  left.users--;
  const spare = left.users === 0 && isReusable(left) ? left : shared.find(({ users }) => users === 0);
  shared = shared.filter((instance) => instance.users > 0 || (instance === spare && isReusable(instance)));
}
