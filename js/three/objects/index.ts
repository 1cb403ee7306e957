// Ordinary Three.js objects and clips, which need nothing of rigreel once they are made.
export { toAnimationClip } from "./clips.js";
export { FBXLoader } from "./fbx-loader.js";
export { fromObject3D } from "./from-object.js";
export { toObject3D } from "./to-object.js";
export type * from "./types.js";
