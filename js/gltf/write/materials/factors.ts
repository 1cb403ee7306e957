// A material's numbers in glTF's terms, as one row. Animated materials are fitted in these terms.
import type { MaterialField, Scene } from "rigreel";
import { clamp01, toLinear } from "../color.js";

/** The maps, which never blend from one value to another. */
export const MAP_FIELDS = [
  "texture",
  "streamTexture",
  "opacityTexture",
  "normalTexture",
  "emissiveTexture",
  "roughnessTexture",
  "metalnessTexture",
] as const;

export type MapField = (typeof MAP_FIELDS)[number];

export const FACTORS = {
  color: { offset: 0, width: 4 },
  emissive: { offset: 4, width: 3 },
  emissiveStrength: { offset: 7, width: 1 },
  roughness: { offset: 8, width: 1 },
  metalness: { offset: 9, width: 1 },
  normalScale: { offset: 10, width: 1 },
  uvOffset: { offset: 11, width: 2 },
  uvScale: { offset: 13, width: 2 },
  /** An index for each of MAP_FIELDS, then whether the material is luminous and whether it has relief. */
  structure: { offset: 15, width: MAP_FIELDS.length + 2 },
} as const;

export type Factor = keyof typeof FACTORS;
export const FACTORS_SIZE = FACTORS.structure.offset + FACTORS.structure.width;
export const LUMINOUS = MAP_FIELDS.length;
export const RELIEF = MAP_FIELDS.length + 1;

export function factorOf(factors: Float32Array, name: Factor): number[] {
  const { offset, width } = FACTORS[name];
  return Array.from(factors.subarray(offset, offset + width));
}

/** From rows that are laid out as scene.materialLayout says. */
export function toFactors({ stride, offsets }: Scene["materialLayout"], rows: Float32Array): Float32Array {
  const factors = new Float32Array((rows.length / stride) * FACTORS_SIZE);
  const maps = MAP_FIELDS.map((field) => offsets[field]);
  // A power is slow, and most colours are those of the row or the channel before.
  const linear = new Float64Array(6);
  for (let at = 0, to = 0; at < rows.length; at += stride) {
    for (let k = 0; k < 6; k++) {
      const from = at + (k < 3 ? offsets.color + k : offsets.emissive + k - 3);
      if (at > 0 && rows[from] === rows[from - stride]) continue;
      linear[k] = k % 3 > 0 && rows[from] === rows[from - 1] ? linear[k - 1] : toLinear(rows[from]);
    }
    for (let k = 0; k < 3; k++) factors[to++] = Math.min(linear[k], 1);
    factors[to++] = clamp01(rows[at + offsets.opacity]);
    const strength = Math.max(1, linear[3], linear[4], linear[5]);
    for (let k = 3; k < 6; k++) factors[to++] = linear[k] / strength;
    factors[to++] = strength;
    factors[to++] = clamp01(rows[at + offsets.roughness]);
    factors[to++] = clamp01(rows[at + offsets.metalness]);
    factors[to++] = rows[at + offsets.normalScale];
    for (let k = 0; k < 2; k++) factors[to++] = rows[at + offsets.uvOffset + k];
    for (let k = 0; k < 2; k++) factors[to++] = rows[at + offsets.uvScale + k];
    for (let k = 0; k < maps.length; k++) factors[to++] = rows[at + maps[k]];
    factors[to++] = +(rows[at + offsets.luminosity] > 0);
    factors[to++] = +(rows[at + offsets.normalDepth] !== 0);
  }
  return factors;
}

const PLAIN = {
  ...Object.fromEntries(MAP_FIELDS.map((field) => [field, -1])),
  opacity: 1,
  roughness: 0.8,
  normalScale: 1,
  uvScale: [1, 1],
};

/** With no material, those of a plain surface of that grey. */
export function staticFactors({ materials, materialLayout }: Scene, material: number, grey: number): Float32Array {
  const source: Partial<Record<MaterialField, number | readonly number[]>> = materials[material] ?? {
    ...PLAIN,
    color: [grey, grey, grey],
  };
  const row = new Float32Array(materialLayout.stride);
  for (const field of Object.keys(materialLayout.offsets) as MaterialField[]) {
    const value = source[field] ?? 0;
    if (typeof value === "number") row[materialLayout.offsets[field]] = value;
    else row.set(value, materialLayout.offsets[field]);
  }
  return toFactors(materialLayout, row);
}
