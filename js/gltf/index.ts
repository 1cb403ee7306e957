export { fromDocument } from "./read/document.js";
export { loadGltf } from "./read/index.js";
export { KHRAnimationPointer } from "./write/animation-pointer.js";
export { toDocument, toGLB } from "./write/document.js";
export { addClips } from "./write/file/add-clips.js";
export { unpackGLB } from "./write/file/unpack.js";
export type { AddClipsOptions, ClipOptions, GltfOptions, NamedClip } from "./write/options.js";
export type { GltfWarning, GltfWarningCode } from "./write/warnings.js";
