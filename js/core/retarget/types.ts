// The public types of bindClip(), retarget() and adapt().
import type { DerivedClip, Pose } from "../api.js";
import type { HumanBone } from "../humanoid/bones.js";
import type { NodeReference } from "../paths.js";
import type { Warning } from "../types.js";

/** A node's index, name or path for each bone that findHumanoid() gets wrong; null leaves the bone out. */
export type BoneMap = Partial<Record<HumanBone, NodeReference | null>>;

/** A pose in which the figure stands straight, looks ahead and has its feet flat. Its arms may be in any position. */
export type ReferencePose = "bind" | "rest" | Pose;

export interface RetargetOptions {
  /** For this scene. */
  map?: BoneMap;
  /** For the clip's scene. */
  sourceMap?: BoneMap;
  /** By default the first of the bind pose, the rest pose and the clip's first frame in which the figure stands. */
  referencePose?: ReferencePose;
  sourceReferencePose?: ReferencePose;
  /** False keeps the source's joint angles, though the feet may then hover, sink or slide. True by default. */
  plantFeet?: boolean;
}

export interface BoundClip extends DerivedClip {
  readonly method: "bound";
  /** The names of the nodes that the clip moves and that have no counterpart here. */
  readonly unmatched: readonly string[];
  readonly warnings: readonly Warning[];
}

export interface RetargetedClip extends DerivedClip {
  readonly method: "retargeted";
  /** For each bone that both figures have, its node here and the name of its node in the clip's scene. */
  readonly map: Readonly<Partial<Record<HumanBone, { readonly node: number; readonly source: string }>>>;
  /** The names of the joints and morphs that the clip moves and that have no counterpart here. */
  readonly unmatched: readonly string[];
  readonly warnings: readonly Warning[];
}
