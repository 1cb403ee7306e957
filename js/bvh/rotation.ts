// The little arithmetic that the writer needs.
import type { Quaternion, Vec3 } from "rigreel";

export const inverse = ([x, y, z, w]: Quaternion): Quaternion => [-x, -y, -z, w];

export function multiply([ax, ay, az, aw]: Quaternion, [bx, by, bz, bw]: Quaternion): Quaternion {
  return [
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by - ax * bz + ay * bw + az * bx,
    aw * bz + ax * by - ay * bx + az * bw,
    aw * bw - ax * bx - ay * by - az * bz,
  ];
}

export function rotate(rotation: Quaternion, [x, y, z]: Vec3): Vec3 {
  return multiply(multiply(rotation, [x, y, z, 0]), inverse(rotation)).slice(0, 3) as Vec3;
}

export const subtract = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const length = ([x, y, z]: Vec3): number => Math.sqrt(x * x + y * y + z * z);

const DEGREES = 180 / Math.PI;

/**
 * Degrees about Z, X and Y, for Rz * Rx * Ry. Of the many triples that give the rotation it is the nearest to
 * `previous`, so that a program which interpolates the angles sees no flip.
 */
export function toZxyDegrees([x, y, z, w]: Quaternion, previous: Vec3): Vec3 {
  // The half sum and half difference of the outer angles stay exact at the poles, where one of them has no effect.
  const [sum, difference] = [Math.atan2(z + y, w + x) * DEGREES, Math.atan2(z - y, w - x) * DEGREES];
  const middle = 2 * Math.atan2(Math.hypot(z + y, w + x), Math.hypot(z - y, w - x)) * DEGREES - 90;
  const nearest = (angles: Vec3) =>
    angles.map((angle, i) => angle + 360 * Math.round((previous[i] - angle) / 360)) as Vec3;
  const direct = nearest([sum + difference, middle, sum - difference]);
  const overPole = nearest([sum + difference + 180, 180 - middle, sum - difference + 180]);
  return length(subtract(direct, previous)) <= length(subtract(overPole, previous)) ? direct : overPole;
}
