// What the table's shaders know of each copy of a mesh that they draw. A playback's mesh is one copy.
//
//   Three texels   the rows of its matrix
//   One texel      its tint, and the position of its first matrix among the skeleton's
//   The rest       its shape weights
import type { Camera, SkinnedMesh } from "three";
import type { Texels } from "./texels.js";
import type { VertexTable } from "./vertex-table.js";

export const TINT_TEXEL = 3;
export const WEIGHTS_TEXEL = 4;

/** The first four texels of a copy that is neither moved nor tinted. */
export const PLAIN_INSTANCE = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 1, 1, 0];

export const instanceTexels = (shapeCount: number): number => WEIGHTS_TEXEL + Math.ceil(shapeCount / 4);

/** A mesh that a vertex table deforms. Its skin matrices are its skeleton's bone texture. */
export interface TableMesh extends SkinnedMesh {
  readonly table: VertexTable;
  /** How many texels describe one copy. */
  readonly instanceTexels: number;
  /** The copies to draw for that camera. Called just before each draw. */
  instancesFor(camera: Camera): Texels;
}
