export function clamp01(value: number): number {
  return value > 0 ? Math.min(value, 1) : 0;
}

/** A scene's colours are sRGB-encoded, and glTF's are linear. */
export function toLinear(encoded: number): number {
  if (!(encoded > 0)) return 0;
  return encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
}
