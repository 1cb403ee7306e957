// What the readers of each part of a file share.
import type { GLTF } from "@gltf-transform/core";
import type { Accessors } from "./accessors.js";
import type { Budget } from "./budget.js";
import type { Omissions } from "./errors.js";

export interface Image {
  readonly path: string;
  readonly bytes: Uint8Array | undefined;
}

export interface GltfFile {
  readonly json: GLTF.IGLTF;
  readonly accessors: Accessors;
  readonly images: readonly Image[];
  readonly budget: Budget;
  readonly omissions: Omissions;
}

export function extensionOf<Fields>(owner: GLTF.IProperty | undefined, name: string): Fields | undefined {
  return (owner?.extensions?.[name] ?? undefined) as Fields | undefined;
}

export const nameOf = ({ name }: { name?: string }): string => String(name ?? "");
