// The little matrix arithmetic that re-parenting needs. A matrix is 16 numbers by columns, as in a pose.
import { volume } from "../../common/transform.js";

type Numbers = Float32Array | Float64Array;

/** Translation, quaternion and scale, one after another. */
export const TRANSFORM_LENGTH = 10;

export function compose(out: Float64Array, transform: Float64Array): void {
  const [tx, ty, tz, x, y, z, w, sx, sy, sz] = transform;
  out[0] = sx * (1 - 2 * (y * y + z * z));
  out[1] = sx * 2 * (x * y + w * z);
  out[2] = sx * 2 * (x * z - w * y);
  out[4] = sy * 2 * (x * y - w * z);
  out[5] = sy * (1 - 2 * (x * x + z * z));
  out[6] = sy * 2 * (y * z + w * x);
  out[8] = sz * 2 * (x * z + w * y);
  out[9] = sz * 2 * (y * z - w * x);
  out[10] = sz * (1 - 2 * (x * x + y * y));
  out[12] = tx;
  out[13] = ty;
  out[14] = tz;
}

/** Whether parent * local is `world`, to within `tolerance` of the size of the numbers that go into each column. */
export function givesWorld(parent: Numbers, local: Numbers, world: Numbers, tolerance: number): boolean {
  for (let column = 0; column < 16; column += 4) {
    let error = 0;
    let size = 0;
    for (let row = 0; row < 3; row++) {
      const origin = column === 12 ? parent[12 + row] : 0;
      const turned =
        parent[row] * local[column] + parent[4 + row] * local[column + 1] + parent[8 + row] * local[column + 2];
      error += Math.abs(origin + turned - world[column + row]);
      size += Math.abs(origin) + Math.abs(turned);
    }
    if (error > tolerance * size) return false;
  }
  return true;
}

/** Finds `local` such that parent * local is `world`, by Cramer's rule. False for a collapsed parent. */
export function solveLocal(local: Float64Array, parent: Numbers, world: Numbers): boolean {
  const whole = volume(parent, 0, parent, 4, parent, 8);
  if (whole === 0) return false;
  local.set(world);
  for (let row = 0; row < 3; row++) local[12 + row] -= parent[12 + row];
  for (let column = 0; column < 16; column += 4) {
    const x = volume(local, column, parent, 4, parent, 8);
    const y = volume(parent, 0, local, column, parent, 8);
    const z = volume(parent, 0, parent, 4, local, column);
    local[column] = x / whole;
    local[column + 1] = y / whole;
    local[column + 2] = z / whole;
  }
  return true;
}

/** As in bake(), shear is lost and a mirror is a negative x scale. A collapsed axis keeps the old rotation. */
export function decompose(transform: Float64Array, matrix: Float64Array): void {
  const length = (at: number): number => Math.sqrt(matrix[at] ** 2 + matrix[at + 1] ** 2 + matrix[at + 2] ** 2);
  const scale = [volume(matrix, 0, matrix, 4, matrix, 8) < 0 ? -length(0) : length(0), length(4), length(8)];
  transform.set(matrix.subarray(12, 15));
  transform.set(scale, 7);
  if (scale.includes(0)) return;
  const at = (row: number, column: number): number => matrix[4 * column + row] / scale[column];
  const [xx, yy, zz] = [at(0, 0), at(1, 1), at(2, 2)];
  const [xy, xz, yz] = [at(1, 0) + at(0, 1), at(0, 2) + at(2, 0), at(2, 1) + at(1, 2)];
  const [wx, wy, wz] = [at(2, 1) - at(1, 2), at(0, 2) - at(2, 0), at(1, 0) - at(0, 1)];
  // Each is a multiple of the quaternion. The one that belongs to its largest part loses the fewest digits.
  let multiple = [wx, wy, wz, 1 + xx + yy + zz];
  if (xx + yy + zz <= 0) {
    if (xx >= yy && xx >= zz) multiple = [1 + xx - yy - zz, xy, xz, wx];
    else multiple = yy >= zz ? [xy, 1 - xx + yy - zz, yz, wy] : [xz, yz, 1 - xx - yy + zz, wz];
  }
  const size = Math.hypot(...multiple);
  for (let i = 0; i < 4; i++) transform[3 + i] = multiple[i] / size;
}
