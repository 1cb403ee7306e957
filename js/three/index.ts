export { createCrowdPlayback } from "./crowd/crowd.js";
export type * from "./crowd/types.js";
export { RigreelLoader } from "./loader.js";
export * from "./objects/index.js";
export { createPlayback } from "./playback.js";
export { configureRenderer, createRenderer } from "./renderer.js";
export type * from "./types.js";
