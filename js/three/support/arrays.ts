// The few array operations of the frame loop. None of them allocates.
import { type Box3, Matrix4, type Sphere, Vector3 } from "three";
import { determinant } from "./versions.js";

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

const axes = [new Vector3(), new Vector3(), new Vector3()] as const;
const cofactors = [new Vector3(), new Vector3(), new Vector3()] as const;
/** Of a flattened mesh, as a share of its size. */
const THICKNESS = 1e-6;

/** Three.js has no normals under a singular matrix. Its cofactors point along the one direction that it has lost. */
function thicken(matrix: Matrix4): void {
  let size = 0;
  let area = 0;
  for (let i = 0; i < 3; i++) axes[i].fromArray(matrix.elements, i * 4);
  for (let i = 0; i < 3; i++) {
    size += axes[i].length();
    area += cofactors[i].crossVectors(axes[(i + 1) % 3], axes[(i + 2) % 3]).length();
  }
  for (let i = 0; i < 3 && area > 0; i++) {
    axes[i].addScaledVector(cofactors[i], (THICKNESS * size) / area).toArray(matrix.elements, i * 4);
  }
}

/** Sets `out` to the matrix from mesh space to world space. */
export function meshToWorld(out: Matrix4, world: Float32Array, node: number, meshTransform?: Float32Array): Matrix4 {
  out.fromArray(world, node * 16);
  if (meshTransform) out.multiply(transform.fromArray(meshTransform));
  if (determinant(out.elements) === 0) thicken(out);
  return out;
}

export type Handedness = "plain" | "mirrored" | "sheared";

/** The squared cosine between two axes beyond which an instance's normals are visibly wrong. */
const MOST_SHEAR = 1e-4;

/** Three.js lights an instance wrongly when it is sheared, and turns it inside out when it is mirrored. */
export function handednessOf(matrix: Matrix4): Handedness {
  const e = matrix.elements;
  const xx = e[0] * e[0] + e[1] * e[1] + e[2] * e[2];
  const yy = e[4] * e[4] + e[5] * e[5] + e[6] * e[6];
  const zz = e[8] * e[8] + e[9] * e[9] + e[10] * e[10];
  const xy = e[0] * e[4] + e[1] * e[5] + e[2] * e[6];
  const xz = e[0] * e[8] + e[1] * e[9] + e[2] * e[10];
  const yz = e[4] * e[8] + e[5] * e[9] + e[6] * e[10];
  if (xy * xy > MOST_SHEAR * xx * yy || xz * xz > MOST_SHEAR * xx * zz || yz * yz > MOST_SHEAR * yy * zz)
    return "sheared";
  return determinant(e) < 0 ? "mirrored" : "plain";
}

/** Sets `box` to one around itself moved by the matrix at `at`. Box3.applyMatrix4() is far slower. */
export function moveBox({ min, max }: Box3, matrices: Float32Array, at: number): void {
  const x = (min.x + max.x) / 2;
  const y = (min.y + max.y) / 2;
  const z = (min.z + max.z) / 2;
  const width = max.x - x;
  const height = max.y - y;
  const depth = max.z - z;
  for (let axis = 0, row = at; axis < 3; axis++, row++) {
    const middle = matrices[row] * x + matrices[row + 4] * y + matrices[row + 8] * z + matrices[row + 12];
    const half =
      Math.abs(matrices[row]) * width + Math.abs(matrices[row + 4]) * height + Math.abs(matrices[row + 8]) * depth;
    min.setComponent(axis, middle - half);
    max.setComponent(axis, middle + half);
  }
}

/** Widens `bounds` to hold a sphere moved by the matrix at `at`, which may stretch and shear it. */
export function includeSphere(
  { min, max }: Box3,
  { center, radius }: Sphere,
  matrices: Float32Array,
  at: number,
): void {
  for (let axis = 0; axis < 3; axis++) {
    const x = matrices[at + axis];
    const y = matrices[at + axis + 4];
    const z = matrices[at + axis + 8];
    const middle = x * center.x + y * center.y + z * center.z + matrices[at + axis + 12];
    const reach = radius * Math.sqrt(x * x + y * y + z * z);
    if (middle - reach < min.getComponent(axis)) min.setComponent(axis, middle - reach);
    if (middle + reach > max.getComponent(axis)) max.setComponent(axis, middle + reach);
  }
}
