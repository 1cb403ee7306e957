// An accessor's numbers, and glTF's colours, as a scene takes them.
import type { Accessor } from "@gltf-transform/core";
import type { Vec3 } from "rigreel";
import type { Budget } from "./budget.js";

/** What a normalised integer of each componentType is divided by. */
const FULL_SCALE: Record<number, number> = { 5120: 127, 5121: 255, 5122: 32767, 5123: 65535, 5125: 4294967295 };

/** The accessor's own array unless it is normalised. */
export function numbersOf(accessor: Accessor, budget: Budget): ArrayLike<number> {
  const array: ArrayLike<number> = accessor.getArray() ?? [];
  const scale = FULL_SCALE[accessor.getComponentType()];
  if (!accessor.getNormalized() || !scale) return array;
  budget.inflate(array.length * 4);
  const floats = new Float32Array(array.length);
  for (let at = 0; at < floats.length; at++) floats[at] = Math.max(array[at] / scale, -1);
  return floats;
}

/** glTF's colours are linear, and a scene's are sRGB-encoded. */
export function encodeSrgb(linear: number): number {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055;
}

export function encodeColor([red, green, blue]: readonly number[], factor = 1): Vec3 {
  return [encodeSrgb(red * factor), encodeSrgb(green * factor), encodeSrgb(blue * factor)];
}
