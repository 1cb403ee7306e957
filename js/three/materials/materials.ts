// A playback's materials: one for each of the file's in each way that it is used, and one for each that is animated.
import type { Material as FileMaterial, MaterialField, Pose, Scene } from "rigreel";
import type { Material } from "three";
import { PLAIN_TRAITS } from "../nodes/geometry.js";
import { COLORS, NUMBERS, PLACEMENT, STRUCTURE, Surface, type SurfaceContext, type Usage } from "./surface.js";

/** For a mesh that the file gives no material. */
const DEFAULT_MATERIAL: FileMaterial = {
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
};
const VERTEX_COLORED: FileMaterial = { ...DEFAULT_MATERIAL, color: [1, 1, 1] };
const INK: FileMaterial = { ...DEFAULT_MATERIAL, color: [0, 0, 0] };
const FLOOR: FileMaterial = { ...DEFAULT_MATERIAL, name: "floor", color: [0.8, 0.81, 0.83], roughness: 1 };

/** The material that a node's slot starts from, as an index into scene.materials, or -1. */
export function baseMaterial(scene: Scene, node: number, slot: number, layer: number): number {
  const own = scene.nodes.materials(node);
  return own.length > 0 ? (own[slot] ?? own[0]) : (scene.layers[layer]?.material ?? -1);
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

export class Materials {
  readonly #context: SurfaceContext;
  readonly #surfaces = new Map<string, Surface>();
  readonly #surfaceOf = new Map<Material, Surface>();
  readonly #groups: Uint8Array;
  /** The last pose's materialValues, and the surfaces that read each row. */
  readonly #values: Float32Array;
  readonly #readers: Surface[][];
  readonly #rowOfSlot = new Map<string, number>();
  readonly #rowOfMaterial = new Map<number, number>();

  constructor(context: SurfaceContext) {
    const { animatedMaterials, materialLayout } = context.scene;
    this.#context = context;
    this.#groups = columnGroups(materialLayout);
    this.#values = new Float32Array(animatedMaterials.length * materialLayout.stride);
    this.#readers = animatedMaterials.map(() => []);
    for (const [row, { node, slot, material }] of animatedMaterials.entries()) {
      if (node >= 0) this.#rowOfSlot.set(`${node} ${slot}`, row);
      else this.#rowOfMaterial.set(material, row);
    }
  }

  show(pose: Pose): void {
    const now = pose.materialValues;
    const last = this.#values;
    const groups = this.#groups;
    for (let row = 0, at = 0; at < last.length; row++) {
      let changes = 0;
      for (let column = 0; column < groups.length; column++, at++) {
        if (last[at] === now[at]) continue;
        last[at] = now[at];
        changes |= groups[column];
      }
      if (changes === 0) continue;
      const readers = this.#readers[row];
      for (let i = 0; i < readers.length; i++) readers[i].apply(changes);
    }
  }

  forSlot(node: number, slot: number, layer: number, usage: Usage): Material {
    const base = baseMaterial(this.#context.scene, node, slot, layer);
    return this.forBase(base, usage, this.#rowOfSlot.get(`${node} ${slot}`));
  }

  /** A label's material is its own, else its node's first, else black. */
  forLabel(node: number, own: number, usage: Usage): Material {
    return own >= 0 ? this.forBase(own, usage) : this.forSlot(node, 0, -1, usage);
  }

  forBase(base: number, usage: Usage, row = this.#rowOfMaterial.get(base)): Material {
    const unspecified =
      usage.label !== undefined ? INK : usage.traits.colors === "none" ? DEFAULT_MATERIAL : VERTEX_COLORED;
    const { primitive, traits, decal, label } = usage;
    const key = `${base} ${row} ${primitive} ${decal} ${label ? label.id : label} ${JSON.stringify(traits)}`;
    const source = this.#context.scene.materials[base] ?? unspecified;
    return (this.#surfaces.get(key) ?? this.#create(key, source, usage, row)).material;
  }

  forFloor(): Material {
    const { material } = this.#create("floor", FLOOR, { primitive: "triangles", traits: PLAIN_TRAITS, decal: false });
    return Object.assign(material, { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 4 });
  }

  #create(key: string, source: FileMaterial, usage: Usage, row?: number): Surface {
    const { stride } = this.#context.scene.materialLayout;
    const values = row === undefined ? this.#rowFor(source) : this.#values.subarray(row * stride, (row + 1) * stride);
    const surfaceKind = source.shading === "lit" && usage.label === undefined ? "lit" : "unlit";
    const surface = new Surface(
      this.#context,
      usage.primitive === "triangles" ? surfaceKind : usage.primitive,
      usage,
      values,
    );
    surface.material.name = source.name;
    this.#surfaces.set(key, surface);
    this.#surfaceOf.set(surface.material, surface);
    if (row !== undefined) this.#readers[row].push(surface);
    return surface;
  }

  #rowFor(source: FileMaterial): Float32Array {
    const { stride, offsets } = this.#context.scene.materialLayout;
    const values = new Float32Array(stride);
    for (const [field, at] of Object.entries(offsets)) values.set([source[field as MaterialField]].flat(), at);
    return values;
  }

  /** The stream that a material shows now, or -1. */
  streamOf(material: Material): number {
    return this.#surfaceOf.get(material)?.stream ?? -1;
  }

  /** Call it when the host's answer for a stream has changed. */
  rebind(stream: number): void {
    for (const surface of this.#surfaces.values()) if (surface.stream === stream) surface.apply(STRUCTURE);
  }

  dispose(): void {
    for (const { material } of this.#surfaces.values()) material.dispose();
  }
}
