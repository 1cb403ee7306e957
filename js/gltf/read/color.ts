import type { Vec3 } from "rigreel";

/** glTF's colours are linear, and a scene's are sRGB-encoded. */
export function encodeSrgb(linear: number): number {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055;
}

export function encodeColor([red, green, blue]: readonly number[], factor = 1): Vec3 {
  return [encodeSrgb(red * factor), encodeSrgb(green * factor), encodeSrgb(blue * factor)];
}
