export { fromDocument, loadGltf } from "./read/index.js";
export { addClips } from "./write/add-clips.js";
export { KHRAnimationPointer } from "./write/animation-pointer.js";
export { toDocument, toGLB } from "./write/document.js";
export type { AddClipsOptions, ClipOptions, GltfOptions, NamedClip } from "./write/options.js";
export { unpackGLB } from "./write/unpack.js";
export type { GltfWarning, GltfWarningCode } from "./write/warnings.js";
