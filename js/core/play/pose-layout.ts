// Where things lie in a pose, as src/scene/compile/describe_layout.c tells it.

export type FloatPart = "translations" | "rotations" | "scales" | "worldMatrices";
export type FlagPart = "visible" | "deleted" | "removed" | "drawn" | "optimized" | "billboards" | "decals";
export type IntegerPart =
  "parents" | "meshes" | "layers" | "interpolations" | "interactionModes" | "highlights" | "userData" | "clientOwners";
type TablePart =
  "morphs" | "variables" | "materials" | "materialBases" | "lights" | "cameras" | "buttons" | "environment";

/** In bytes. */
export interface PoseLayout extends Record<FloatPart | FlagPart | IntegerPart | TablePart, number> {
  size: number;
  localPose: number;
  localPoseSize: number;
  /** How much of a pose's beginning a mix reads, and how much a blend does. */
  layerSize: number;
  stateSize: number;
}
