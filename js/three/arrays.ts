// The few array operations of the frame loop. None of them allocates.
import { Matrix4 } from "three";

/** Draws an object mirrored, which is how Three.js learns that its triangles wind the other way. */
export const MIRROR: Readonly<Matrix4> = new Matrix4().makeScale(-1, 1, 1);

/** Copies `source` over the start of `copy`, and says whether that changed anything. */
export function refreshCopy(copy: Float32Array, source: Float32Array): boolean {
  for (let i = 0; i < source.length; i++) {
    if (copy[i] === source[i]) continue;
    copy.set(source);
    return true;
  }
  return false;
}

/** Whether two affine matrices are equal. The translation comes first, because it differs most often. */
export function sameMatrix(a: Float32Array, i: number, b: Float32Array, j: number): boolean {
  return (
    a[i + 12] === b[j + 12] &&
    a[i + 13] === b[j + 13] &&
    a[i + 14] === b[j + 14] &&
    a[i] === b[j] &&
    a[i + 1] === b[j + 1] &&
    a[i + 2] === b[j + 2] &&
    a[i + 4] === b[j + 4] &&
    a[i + 5] === b[j + 5] &&
    a[i + 6] === b[j + 6] &&
    a[i + 8] === b[j + 8] &&
    a[i + 9] === b[j + 9] &&
    a[i + 10] === b[j + 10]
  );
}

/** Negates every `stride`th number in a range: x of vectors, or the first row of matrices. */
export function mirrorX(values: Float32Array, stride: number, start = 0, end = values.length): void {
  for (let at = start; at < end; at += stride) values[at] = -values[at];
}

const transform = new Matrix4();

/** Sets `out` to the matrix from mesh space to world space. */
export function meshToWorld(out: Matrix4, world: Float32Array, node: number, meshTransform?: Float32Array): Matrix4 {
  out.fromArray(world, node * 16);
  return meshTransform ? out.multiply(transform.fromArray(meshTransform)) : out;
}
