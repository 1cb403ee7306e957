// Transforms as ten numbers (translation, quaternion, scale), and affine matrices as sixteen, column-major.

export const TRANSFORM_SIZE = 10;
export const ROTATION = 3;
export const SCALE = 7;
export const IDENTITY: readonly number[] = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1];
export const IDENTITY_MATRIX: readonly number[] = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

type Numbers = ArrayLike<number>;

export function length3(values: Numbers, at: number): number {
  return Math.sqrt(values[at] * values[at] + values[at + 1] * values[at + 1] + values[at + 2] * values[at + 2]);
}

/** Of vectors of three numbers, one after another. Those that are not numbers do not count. */
export function longestOffset(offsets: Float32Array): number {
  let longest = 0;
  for (let at = 0; at < offsets.length; at += 3) {
    const squared = offsets[at] * offsets[at] + offsets[at + 1] * offsets[at + 1] + offsets[at + 2] * offsets[at + 2];
    if (squared > longest) longest = squared;
  }
  return Math.sqrt(longest);
}

/** The longest of a matrix's axes. */
export function largestScale(matrices: Numbers, at: number): number {
  return Math.max(length3(matrices, at), length3(matrices, at + 4), length3(matrices, at + 8));
}

/** Transforms as bake() gives them. */
export type Locals = Record<"translations" | "rotations" | "scales", Float32Array>;

/** `a` becomes `a` times the i-th of `locals`. That is again a transform because `a` has a uniform scale. */
export function append(a: Float64Array, { translations: p, rotations: q, scales }: Locals, i: number): void {
  const x = a[3];
  const y = a[4];
  const z = a[5];
  const w = a[6];
  const scale = a[SCALE];
  const j = i * 3;
  const k = i * 4;
  const u = 2 * (y * p[j + 2] - z * p[j + 1]);
  const v = 2 * (z * p[j] - x * p[j + 2]);
  const t = 2 * (x * p[j + 1] - y * p[j]);
  a[0] += scale * (p[j] + w * u + y * t - z * v);
  a[1] += scale * (p[j + 1] + w * v + z * u - x * t);
  a[2] += scale * (p[j + 2] + w * t + x * v - y * u);
  a[3] = w * q[k] + x * q[k + 3] + y * q[k + 2] - z * q[k + 1];
  a[4] = w * q[k + 1] + y * q[k + 3] + z * q[k] - x * q[k + 2];
  a[5] = w * q[k + 2] + z * q[k + 3] + x * q[k + 1] - y * q[k];
  a[6] = w * q[k + 3] - x * q[k] - y * q[k + 1] - z * q[k + 2];
  for (let axis = 0; axis < 3; axis++) a[SCALE + axis] = scale * scales[j + axis];
}

export function compose(transform: Numbers): number[] {
  const [x, y, z, w] = [transform[3], transform[4], transform[5], transform[6]];
  const [sx, sy, sz] = [transform[SCALE], transform[SCALE + 1], transform[SCALE + 2]];
  // biome-ignore format: one column a line
  return [
    (1 - 2 * (y * y + z * z)) * sx, 2 * (x * y + w * z) * sx, 2 * (x * z - w * y) * sx, 0,
    2 * (x * y - w * z) * sy, (1 - 2 * (x * x + z * z)) * sy, 2 * (y * z + w * x) * sy, 0,
    2 * (x * z + w * y) * sz, 2 * (y * z - w * x) * sz, (1 - 2 * (x * x + y * y)) * sz, 0,
    transform[0], transform[1], transform[2], 1,
  ];
}

/** The volume of three vectors, each given by its array and its start. */
export function volume(a: Numbers, i: number, b: Numbers, j: number, c: Numbers, k: number): number {
  return (
    a[i] * (b[j + 1] * c[k + 2] - b[j + 2] * c[k + 1]) +
    a[i + 1] * (b[j + 2] * c[k] - b[j] * c[k + 2]) +
    a[i + 2] * (b[j] * c[k + 1] - b[j + 1] * c[k])
  );
}

/** The inverse of `parent` times `child`, by Cramer's rule. Undefined when `parent` is all but flat. */
export function relativeTo(parent: Numbers, child: Numbers): number[] | undefined {
  const whole = volume(parent, 0, parent, 4, parent, 8);
  if (!(Math.abs(whole) > 1e-6 * length3(parent, 0) * length3(parent, 4) * length3(parent, 8))) return undefined;
  const way = [child[12] - parent[12], child[13] - parent[13], child[14] - parent[14]];
  const result = [...IDENTITY_MATRIX];
  for (let column = 0; column < 16; column += 4) {
    const source = column < 12 ? child : way;
    const at = column < 12 ? column : 0;
    result[column] = volume(source, at, parent, 4, parent, 8) / whole;
    result[column + 1] = volume(parent, 0, source, at, parent, 8) / whole;
    result[column + 2] = volume(parent, 0, parent, 4, source, at) / whole;
  }
  return result;
}

function dot(a: Numbers, i: number, b: Numbers, j: number): number {
  return a[i] * b[j] + a[i + 1] * b[j + 1] + a[i + 2] * b[j + 2];
}

/** The quaternion of three unit axes, from whichever of its parts is largest. */
function quaternionOf([xx, xy, xz, , yx, yy, yz, , zx, zy, zz]: readonly number[]): number[] {
  const largest = Math.max(xx + yy + zz, xx, yy, zz);
  let q = [yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz];
  if (largest === xx) q = [1 + xx - yy - zz, xy + yx, zx + xz, yz - zy];
  else if (largest === yy) q = [xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz];
  else if (largest === zz) q = [zx + xz, yz + zy, 1 - xx - yy + zz, xy - yx];
  const size = Math.sqrt(dot(q, 0, q, 0) + q[3] * q[3]);
  return q.map((part) => part / size);
}

/**
 * The transform nearest to a matrix, and the shear that it leaves out, as the largest cosine between two axes. `hint`
 * settles what the matrix leaves open: which axes are mirrored, and the rotation of a flat one.
 */
export function decompose(matrix: Numbers, hint: Numbers = IDENTITY): { transform: number[]; shear: number } {
  const scale = [0, 1, 2].map((axis) => length3(matrix, axis * 4) * (hint[SCALE + axis] < 0 ? -1 : 1));
  if (volume(matrix, 0, matrix, 4, matrix, 8) * scale[0] * scale[1] * scale[2] < 0) scale[0] *= -1;
  const axes = Array.from(matrix, (value, i) => value / scale[i >> 2]);
  const flat = [0, 1, 2].filter((axis) => !(Math.abs(scale[axis]) > 0));
  if (flat.length === 1) {
    const [c, a, b] = [0, 1, 2].map((step) => ((flat[0] + step) % 3) * 4);
    for (let k = 0; k < 3; k++) {
      axes[c + k] =
        axes[a + ((k + 1) % 3)] * axes[b + ((k + 2) % 3)] - axes[a + ((k + 2) % 3)] * axes[b + ((k + 1) % 3)];
    }
  }
  const rotation = flat.length > 1 ? Array.from(hint).slice(ROTATION, SCALE) : quaternionOf(axes);
  const cosines = flat.length > 1 ? [0] : [dot(axes, 0, axes, 4), dot(axes, 4, axes, 8), dot(axes, 8, axes, 0)];
  return {
    transform: [matrix[12], matrix[13], matrix[14], ...rotation, ...scale],
    shear: Math.max(...cosines.map(Math.abs)),
  };
}
