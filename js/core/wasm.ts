// Makes an instance of the module over a memory of its own.
import { allocating } from "./errors.js";
import type { Exports } from "./generated/exports.js";

export type { Exports };

export interface Instance {
  readonly wasm: Exports;
  readonly memory: WebAssembly.Memory;
}

export const PAGE_BYTES = 65536;

/** With no `mostBytes` the memory is fixed, so its views never detach. */
export function instantiate(module: WebAssembly.Module, byteCount: number, mostBytes = byteCount): Instance {
  const memory = allocating(
    () =>
      new WebAssembly.Memory({
        initial: Math.ceil(byteCount / PAGE_BYTES),
        maximum: Math.ceil(mostBytes / PAGE_BYTES),
      }),
  );
  const wasm = { ...new WebAssembly.Instance(module, { env: { memory } }).exports } as unknown as Exports;
  wasm._initialize();
  return { wasm, memory };
}
