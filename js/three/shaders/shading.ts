// What differs between WebGLRenderer (glsl.ts) and WebGPURenderer (tsl.ts).
import { type BufferGeometry, type Material, type Object3D, type Texture, Vector4 } from "three";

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

  /** Equal for two materials that can share a shader. */
  get key(): string {
    return `rigreel ${this.relief} ${this.placed} ${this.flipped}`;
  }

  copy({ uv, reliefDepth, relief, placed, flipped }: Effects): void {
    this.uv.copy(uv);
    this.reliefDepth.value = reliefDepth.value;
    Object.assign(this, { relief, placed, flipped });
  }
}

export type SurfaceKind = "lit" | "unlit" | "lines" | "points";

export interface Shading {
  /** A lit or unlit one has `effects`. */
  createMaterial(kind: SurfaceKind): Material;
  /** Disposing the object frees whatever it made beside `geometry`. */
  createPoints(geometry: BufferGeometry, material: Material | Material[]): Object3D;
  /** Whether v = 0 is the bottom of a host's texture. */
  isBottomUp(texture: Texture): boolean;
}
