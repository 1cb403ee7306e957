// What differs between WebGLRenderer (glsl.ts) and WebGPURenderer (tsl.ts).
import { type BufferGeometry, type Material, type Object3D, type Texture, Vector4 } from "three";
import type { TableMesh } from "../deform/instances.js";

export const MAP_NAMES = ["map", "normalMap", "alphaMap", "emissiveMap", "roughnessMap", "metalnessMap"] as const;
export type MapName = (typeof MAP_NAMES)[number];

export const RELIEF_LAYERS = 32;
export const RELIEF_REFINEMENTS = 5;
/** The least cosine between the eye and the normal, which keeps a grazing ray from running far across the image. */
export const RELIEF_LEAST_COSINE = 0.05;

/** What the binding adds to a stock material. It lives on the material, so that textures stay shared and unchanged. */
export class Effects {
  /** The scale in xy, and the offset in zw. */
  readonly uv = new Vector4(1, 1, 0, 0);
  readonly reliefDepth = { value: 0 };
  /** The height's channel, or "" without relief. */
  relief = "";
  /** The maps that `uv` applies to, and those among them whose image is stored bottom row first. */
  placed: readonly MapName[] = [];
  flipped: readonly MapName[] = [];
  /** Exporters keep masks in the alpha of the colour image and of the vertices. */
  ignoresImageAlpha = false;
  ignoresVertexAlpha = false;

  /** Equal for two materials that can share a shader. */
  get key(): string {
    return `rigreel ${this.relief} ${this.placed} ${this.flipped} ${this.ignoresImageAlpha} ${this.ignoresVertexAlpha}`;
  }

  copy({ uv, reliefDepth, ...switches }: Effects): void {
    this.uv.copy(uv);
    this.reliefDepth.value = reliefDepth.value;
    Object.assign(this, switches);
  }
}

export type SurfaceKind = "lit" | "unlit" | "lines" | "points";

export interface Shading {
  /** Of the largest texture that every such renderer takes. */
  readonly longestSide: number;
  /** A lit or unlit one has `effects`. */
  createMaterial(kind: SurfaceKind): Material;
  /** Disposing the object frees whatever it made beside `geometry`. */
  createPoints(geometry: BufferGeometry, material: Material | Material[]): Object3D;
  /** Makes the mesh's vertex table deform it, whatever material draws it. */
  drawByTable(mesh: TableMesh): void;
  /** Whether v = 0 is the bottom of a host's texture. */
  isBottomUp(texture: Texture): boolean;
}
