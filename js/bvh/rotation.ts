// Rotations as BVH's angles.
import type { Quaternion, Vec3 } from "rigreel";
import { length, subtract } from "../common/vectors.js";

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
