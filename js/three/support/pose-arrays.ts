import type { Pose } from "rigreel";

type Name = "drawn" | "removed" | "billboards" | "decals" | "meshes" | "layers" | "worldMatrices" | "lightValues";

/** A pose with the arrays that every frame reads. They never change, and plain fields are faster than its getters. */
export type PoseArrays = { readonly pose: Pose } & Pick<Pose, Name>;

/** `last` if it is of that pose. */
export function arraysOf(pose: Pose, last: PoseArrays | undefined): PoseArrays {
  if (last?.pose === pose) return last;
  const { drawn, removed, billboards, decals, meshes, layers, worldMatrices, lightValues } = pose;
  return { pose, drawn, removed, billboards, decals, meshes, layers, worldMatrices, lightValues };
}
