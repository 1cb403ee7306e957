// The public types of a crowd. A wrong argument throws a TypeError or RangeError that names it.
import type { ClipReference, Scene } from "rigreel";
import type { ColorRepresentation, Group, Intersection, Material, Matrix4 } from "three";
import type { PlaybackOptions, PlaybackWarning } from "../types.js";

export interface CrowdPlaybackOptions
  extends Pick<PlaybackOptions, "three" | "defaultLight" | "alpha" | "parallaxHeightChannel" | "onWarning"> {
  /** How many characters. */
  count: number;
  /** What they choose from; scene.clips by default. */
  clips?: readonly ClipReference[];
}

/** Many copies of a scene, in one draw call for each material. Write to its arrays, then call update(). */
export interface CrowdPlayback {
  readonly scene: Scene;
  /** Add it to a Three.js scene, and move, turn or scale it freely. Its children are the binding's own. */
  readonly group: Group;
  readonly count: number;
  readonly warnings: readonly PlaybackWarning[];

  /** 16 for each character, column-major: its place in the group. */
  readonly matrices: Float32Array;
  /** 3 for each, in the working colour space. They multiply every material's colour, and start at 1. */
  readonly tints: Float32Array;
  /** 0 leaves a character out of pictures, shadows, bounds and ray casts. */
  readonly visible: Uint8Array;
  /**
   * Each character's position in the crowd's clips, and its time in seconds. As in seek(), time does not loop. Without
   * the `clips` option, all start with scene.defaultClip.
   */
  readonly clips: Uint32Array;
  readonly times: Float64Array;
  /** What each fades to, and how far it is, from 0 (`clips` alone) to 1. */
  readonly nextClips: Uint32Array;
  readonly nextTimes: Float64Array;
  readonly fades: Float32Array;

  /** These two write to `matrices` and `tints`. */
  setMatrixAt(character: number, matrix: Matrix4): this;
  setColorAt(character: number, color: ColorRepresentation): this;
  /** Poses every character, and draws what the arrays say now. */
  update(): this;

  /** The character that a hit from `raycaster.intersectObject(crowd.group)` belongs to, or -1. */
  characterAt(hit: Intersection): number;
  /** As Playback.nodeAt(). */
  nodeAt(hit: Intersection, options?: { joint?: boolean }): number;
  /**
   * Draws one of scene.materials (an index or a name; -1 is for what has none) with the host's material, on every
   * character; null gives the file's back. The material is never disposed.
   */
  replaceMaterial(fileMaterial: number | string, material: Material | null): this;

  /** Takes the group out of its parent and frees what the crowd holds. The scene stays the caller's. */
  dispose(): void;
  [Symbol.dispose](): void;
}
