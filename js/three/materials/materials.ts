// A playback's materials: one for each of the file's in each way that it is used, and one for each that is animated.
import type { Material as FileMaterial, MaterialField, Pose, Scene } from "rigreel";
import type { Material } from "three";
import { PLAIN_TRAITS } from "../nodes/geometry.js";
import { COLORS, NUMBERS, PLACEMENT, STRUCTURE, Surface, type SurfaceContext, type Usage } from "./surface.js";

/** For a mesh that the file gives no material. */
export const DEFAULT_MATERIAL: FileMaterial = {
  name: "",
  color: [0.8, 0.8, 0.8],
  opacity: 1,
  texture: -1,
  normalTexture: -1,
  opacityTexture: -1,
  emissiveTexture: -1,
  roughnessTexture: -1,
  metalnessTexture: -1,
  streamTexture: -1,
  uvOffset: [0, 0],
  uvScale: [1, 1],
  reflectivity: 0,
  luminosity: 0,
  normalScale: 1,
  normalDepth: 0,
  pointSize: 1,
  shading: "lit",
  roughness: 0.8,
  metalness: 0,
  emissive: [0, 0, 0],
  doubleSided: false,
  alphaMode: "blend",
  alphaCutoff: 0.5,
};
const VERTEX_COLORED: FileMaterial = { ...DEFAULT_MATERIAL, color: [1, 1, 1] };
const INK: FileMaterial = { ...DEFAULT_MATERIAL, color: [0, 0, 0] };
const FLOOR: FileMaterial = { ...DEFAULT_MATERIAL, name: "floor", color: [0.8, 0.81, 0.83], roughness: 1 };

/** The material that each of a node's slots starts from, as indices into scene.materials, or -1. */
export function baseMaterials(
  scene: Scene,
  node: number,
  layer: number,
  own = scene.nodes.materials(node),
): (slot: number) => number {
  return (slot) => (own.length > 0 ? (own[slot] ?? own[0]) : (scene.layers[layer]?.material ?? -1));
}

/** For each column of a row, the group of fields that it belongs to. */
function columnGroups({ stride, offsets }: Scene["materialLayout"]): Uint8Array {
  const groups = new Uint8Array(stride).fill(NUMBERS);
  for (const [field, at] of Object.entries(offsets)) {
    if (field === "color" || field === "emissive") groups.fill(COLORS, at, at + 3);
    else if (field === "uvOffset" || field === "uvScale") groups.fill(PLACEMENT, at, at + 2);
    else if (/texture$/i.test(field)) groups[at] = STRUCTURE;
  }
  return groups;
}

/** The materials that have been made for one usage, by a number for their base and their row. */
interface Palette {
  readonly usage: Usage;
  readonly materials: Map<number, Material>;
}

export class Materials {
  readonly #context: SurfaceContext;
  readonly #palettes = new Map<string, Palette>();
  readonly #surfaces = new Map<Material, Surface>();
  readonly #fields: { field: MaterialField; at: number }[];
  readonly #groups: Uint8Array;
  /** The last pose's materialValues, and the surfaces that read each row. */
  readonly #values: Float32Array;
  readonly #readers: Set<Surface>[];
  /** By node, then by slot. */
  readonly #rowsOfSlots = new Map<number, Map<number, number>>();
  readonly #rowOfMaterial = new Map<number, number>();

  constructor(context: SurfaceContext) {
    const { animatedMaterials, materialLayout } = context.scene;
    this.#context = context;
    this.#fields = Object.entries(materialLayout.offsets).map(([field, at]) => ({ field: field as MaterialField, at }));
    this.#groups = animatedMaterials.length > 0 ? columnGroups(materialLayout) : new Uint8Array();
    this.#values = new Float32Array(animatedMaterials.length * materialLayout.stride);
    this.#readers = animatedMaterials.map(() => new Set());
    for (const [row, { node, slot, material }] of animatedMaterials.entries()) {
      if (node >= 0) this.#rowsOfSlots.set(node, (this.#rowsOfSlots.get(node) ?? new Map()).set(slot, row));
      else this.#rowOfMaterial.set(material, row);
    }
  }

  show(pose: Pose): void {
    const last = this.#values;
    if (last.length === 0) return;
    const now = pose.materialValues;
    const groups = this.#groups;
    for (let row = 0, at = 0; at < last.length; row++) {
      let changes = 0;
      for (let column = 0; column < groups.length; column++, at++) {
        if (last[at] === now[at]) continue;
        last[at] = now[at];
        changes |= groups[column];
      }
      if (changes !== 0) for (const surface of this.#readers[row]) surface.apply(changes);
    }
  }

  /** One for each of a node's parts. */
  forParts(
    node: number,
    parts: readonly { slot: number }[],
    baseOf: (slot: number) => number,
    usage: Usage,
  ): Material[] {
    const rows = this.#rowsOfSlots.get(node);
    const palette = this.#paletteFor(usage);
    return parts.map(({ slot }) => this.#from(palette, baseOf(slot), rows?.get(slot)));
  }

  /** A label's material is its own, else its node's first, else black. */
  forLabel(node: number, own: number, usage: Usage): Material {
    if (own >= 0) return this.forBase(own, usage);
    return this.forParts(node, [{ slot: 0 }], baseMaterials(this.#context.scene, node, -1), usage)[0];
  }

  forBase(base: number, usage: Usage): Material {
    return this.#from(this.#paletteFor(usage), base);
  }

  #paletteFor(usage: Usage): Palette {
    const { primitive, traits, decal, label, highlight } = usage;
    const key = `${primitive} ${decal} ${label ? label.id : label} ${highlight} ${traits.key}`;
    const palette = this.#palettes.get(key) ?? { usage, materials: new Map() };
    this.#palettes.set(key, palette);
    return palette;
  }

  #from({ usage, materials }: Palette, base: number, row = this.#rowOfMaterial.get(base)): Material {
    const sources = this.#context.scene.materials;
    const key = base + (row === undefined ? 0 : (row + 1) * (sources.length + 1));
    const known = materials.get(key);
    if (known) return known;
    const material = this.#create(sources[base] ?? this.#unspecified(usage), usage, row);
    materials.set(key, material);
    return material;
  }

  #unspecified({ label, traits }: Usage): FileMaterial {
    const { doubleSided, alphaMode } = this.#context.scene.conventions;
    const plain = label !== undefined ? INK : traits.colors === "none" ? DEFAULT_MATERIAL : VERTEX_COLORED;
    return { ...plain, doubleSided, alphaMode };
  }

  /** Frees the materials of every other highlight, so that a colour that keeps changing leaves none behind. */
  keepHighlights(inUse: ReadonlySet<number>): void {
    for (const [key, { usage, materials }] of this.#palettes) {
      if (usage.highlight === undefined || inUse.has(usage.highlight)) continue;
      this.#palettes.delete(key);
      for (const material of materials.values()) {
        const surface = this.#surfaces.get(material) as Surface;
        for (const readers of this.#readers) readers.delete(surface);
        this.#surfaces.delete(material);
        material.dispose();
      }
    }
  }

  forFloor(): Material {
    const material = this.#create(FLOOR, { primitive: "triangles", traits: PLAIN_TRAITS, decal: false });
    return Object.assign(material, { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 4 });
  }

  #create(source: FileMaterial, usage: Usage, row?: number): Material {
    const { stride } = this.#context.scene.materialLayout;
    const values = row === undefined ? this.#rowFor(source) : this.#values.subarray(row * stride, (row + 1) * stride);
    const surface = new Surface(this.#context, source, usage, values);
    this.#surfaces.set(surface.material, surface);
    if (row !== undefined) this.#readers[row].add(surface);
    return surface.material;
  }

  #rowFor(source: FileMaterial): Float32Array {
    const values = new Float32Array(this.#context.scene.materialLayout.stride);
    for (const { field, at } of this.#fields) {
      const value = source[field] as number | readonly number[];
      if (typeof value === "number") values[at] = value;
      else for (let i = 0; i < value.length; i++) values[at + i] = value[i];
    }
    return values;
  }

  /** The stream that a material shows now, or -1. */
  streamOf(material: Material): number {
    return this.#surfaces.get(material)?.stream ?? -1;
  }

  /** Call it when the host's answer for a stream has changed. */
  rebind(stream: number): void {
    for (const surface of this.#surfaces.values()) if (surface.stream === stream) surface.apply(STRUCTURE);
  }

  dispose(): void {
    for (const { material } of this.#surfaces.values()) material.dispose();
  }
}
