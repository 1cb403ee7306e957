export type * from "./core/api.js";
export type * from "./core/codes.js";
export { RigreelError } from "./core/errors.js";
export type { EventOptions, SceneEvent } from "./core/events/index.js";
export { lightAttenuation } from "./core/light.js";
export { listEntries, load, readEntry } from "./core/load.js";
export type { NodeReference, NodeSearch } from "./core/paths.js";
export type * from "./core/types.js";
export { setWasmSource, type WasmSource } from "./core/wasm-source.js";
