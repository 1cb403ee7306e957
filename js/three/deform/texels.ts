// Lists of numbers for a vertex shader, as textures that it reads by position.
import { DataTexture, FloatType, RGBAFormat } from "three";

/** The least that WebGPU's compatibility mode guarantees. */
export const TEXTURE_SIDE = 4096;
/** It is also the last whole number up to which a 32-bit float is exact, so that one can hold any position. */
export const MOST_TEXELS = TEXTURE_SIDE ** 2;

export class Texels extends DataTexture {
  /** Four to a texel. */
  readonly values: Float32Array;

  /** Room for `count` texels. A row holds a multiple of four, so that no matrix is split. */
  static allocate(count: number): Texels {
    const height = Math.max(1, Math.ceil(count / TEXTURE_SIDE));
    const width = Math.max(1, Math.ceil(count / height / 4)) * 4;
    return new Texels(new Float32Array(width * height * 4), width, height);
  }

  constructor(values = new Float32Array(4), width = 1, height = 1) {
    super(values, width, height, RGBAFormat, FloatType);
    this.values = values;
    this.needsUpdate = true;
  }
}
