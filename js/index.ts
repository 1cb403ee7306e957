export type * from "./core/api.js";
export type * from "./core/codes.js";
export { RigreelError } from "./core/errors.js";
export { lightAttenuation } from "./core/light.js";
export { listEntries, load, readEntry } from "./core/load.js";
export type * from "./core/types.js";
export { setWasmSource, type WasmSource } from "./core/wasm-source.js";
