import type { ClipReference } from "rigreel";
import type { Object3D } from "three";
import type { AlphaOption } from "../types.js";

/** Something that ordinary Three.js objects cannot hold. What the file lacks is in scene.warnings. */
export interface ObjectWarning {
  readonly code:
    | "IMAGE_UNDECODABLE"
    | "INFLUENCES_DROPPED"
    | "DUAL_QUATERNIONS_IGNORED"
    | "SHEAR_DROPPED"
    | "TOLERANCE_MISSED"
    | "ANIMATION_IGNORED"
    | "LABELS_IGNORED";
  readonly message: string;
}

export interface AnimationClipOptions {
  /** How far a point or joint may stray, in the scene's units. By default 1 mm, or 1/2000 of a smaller scene. */
  tolerance?: number;
  /** The part of the clip to take, in its seconds; all of it by default. The result starts at 0. */
  from?: number;
  to?: number;
  /** By default each message goes to console.warn(). */
  onWarning?(warning: ObjectWarning): void;
}

export interface Object3DOptions extends Pick<AnimationClipOptions, "tolerance" | "onWarning"> {
  /** What becomes `animations`; scene.clips by default. */
  clips?: readonly ClipReference[];
  /** "auto" by default. */
  alpha?: AlphaOption;
}

/** What GLTFLoader gives. */
export interface LoadedGltf {
  scene: Object3D;
  parser: { json: unknown; getDependency(type: string, index: number): Promise<unknown> };
  userData: Record<string, unknown>;
}
