// Vectors, rotations and placements for the analysis of a skeleton. They allocate, so nothing uses them per frame.
import { add, cross, dot, inverse, length, multiply, rotate, scale, subtract, unit } from "../../common/vectors.js";
import type { Axis, Quaternion, Vec3 } from "../types.js";

export { add, cross, dot, inverse, length, multiply, rotate, scale, subtract, unit };

export const X: Vec3 = [1, 0, 0];
export const Y: Vec3 = [0, 1, 0];
export const Z: Vec3 = [0, 0, 1];
export const ORIGIN: Vec3 = [0, 0, 0];
export const IDENTITY: Quaternion = [0, 0, 0, 1];
export const DEGREE = Math.PI / 180;

export const midpoint = (a: Vec3, b: Vec3): Vec3 => scale(add(a, b), 0.5);
export const distance = (a: Vec3, b: Vec3): number =>
  Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
export const angleBetween = (a: Vec3, b: Vec3): number => Math.atan2(length(cross(a, b)), dot(a, b));
export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/** The part of `v` that is at right angles to `axis`. */
export const across = (v: Vec3, axis: Vec3): Vec3 => subtract(v, scale(axis, dot(v, axis) / (dot(axis, axis) || 1)));

export const vectorOf = ([sign, axis]: Axis): Vec3 => scale([X, Y, Z]["xyz".indexOf(axis)], sign === "+" ? 1 : -1);

/** Of the six directions along the axes, the nearest. */
export function nearestAxis(v: Vec3): Vec3 {
  const sizes = v.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  return scale([X, Y, Z][axis], v[axis] < 0 ? -1 : 1);
}

/** The value that this share of the values lies below; NaN when there are none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  return new Float64Array(values).sort()[Math.floor(share * (values.length - 1))] ?? Number.NaN;
}

/** The item with the greatest score, the first among equals. */
export function best<T>(items: Iterable<T>, scoreOf: (item: T) => number): T | undefined {
  let winner: T | undefined;
  let most = Number.NEGATIVE_INFINITY;
  for (const item of items) {
    const score = scoreOf(item);
    if (score > most) [winner, most] = [item, score];
  }
  return winner;
}

export const unrotate = (q: Quaternion, v: Vec3): Vec3 => rotate(inverse(q), v);

/** No rotation for numbers that have no direction. */
function normalized(x: number, y: number, z: number, w: number): Quaternion {
  const size = Math.sqrt(x * x + y * y + z * z + w * w);
  return size > 0 && size < Number.POSITIVE_INFINITY ? [x / size, y / size, z / size, w / size] : IDENTITY;
}

export function turnAbout(axis: Vec3, radians: number): Quaternion {
  return normalized(...scale(unit(axis), Math.sin(radians / 2)), Math.cos(radians / 2));
}

/** The angle of the turn that takes one rotation to the other. */
export function turnBetween(a: Quaternion, b: Quaternion): number {
  const [x, y, z, w] = multiply(inverse(a), b);
  return 2 * Math.atan2(length([x, y, z]), Math.abs(w));
}

/** The shortest turn from one direction to another. */
export function swing(from: Vec3, to: Vec3): Quaternion {
  const a = unit(from);
  const b = unit(to);
  const axis = cross(a, b);
  if (dot(a, b) > 1e-9 - 1) return normalized(axis[0], axis[1], axis[2], 1 + dot(a, b));
  return turnAbout(cross(a, Math.abs(a[0]) < 0.5 ? X : Y), Math.PI);
}

/** The rotation whose matrix has these columns, which are at right angles and of unit length. */
function fromColumns(x: Vec3, y: Vec3, z: Vec3): Quaternion {
  // Each branch works from a component that is large there, so none loses precision.
  if (z[2] < 0) {
    return x[0] > y[1]
      ? normalized(1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1])
      : normalized(x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]);
  }
  return x[0] < -y[1]
    ? normalized(z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0])
    : normalized(y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]);
}

/** The rotation that takes `axis` exactly to `direction`, and `second` as near to `hint` as that allows. */
export function aim(axis: Vec3, direction: Vec3, second: Vec3, hint: Vec3): Quaternion {
  const basis = (first: Vec3, other: Vec3): Quaternion => {
    const [x, y] = [unit(first), unit(across(other, first))];
    return length(y) > 0 ? fromColumns(x, y, cross(x, y)) : swing(X, x);
  };
  return multiply(basis(direction, hint), inverse(basis(axis, second)));
}

/** The weighted mean of rotations that lie fairly close together. */
export function meanRotation(rotations: readonly Quaternion[], weights: readonly number[]): Quaternion {
  const heaviest = rotations[weights.indexOf(Math.max(...weights))];
  const sum: Quaternion = [0, 0, 0, 0];
  rotations.forEach((q, i) => {
    const opposite = q[0] * heaviest[0] + q[1] * heaviest[1] + q[2] * heaviest[2] + q[3] * heaviest[3] < 0;
    for (let k = 0; k < 4; k++) sum[k] += q[k] * (opposite ? -weights[i] : weights[i]);
  });
  return normalized(...sum);
}

/** A transform with one scale for all axes. A mirror is a negative scale, so the rotation is always a proper one. */
export interface Placement {
  position: Vec3;
  rotation: Quaternion;
  scale: number;
}

export const NOWHERE: Placement = { position: ORIGIN, rotation: IDENTITY, scale: 1 };

export const vectorAt = (numbers: ArrayLike<number>, at: number): Vec3 => [
  numbers[at],
  numbers[at + 1],
  numbers[at + 2],
];

export function quaternionAt(numbers: ArrayLike<number>, at: number): Quaternion {
  return [numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3]];
}

/** Of one of an array of column-major 4 by 4 matrices. */
export function placementOf(matrices: ArrayLike<number>, index: number): Placement {
  const at = index * 16;
  const [x, y, z] = [vectorAt(matrices, at), vectorAt(matrices, at + 4), vectorAt(matrices, at + 8)];
  const volume = dot(x, cross(y, z));
  const sign = volume < 0 ? -1 : 1;
  return {
    position: vectorAt(matrices, at + 12),
    rotation: fromColumns(scale(x, sign / length(x)), scale(y, sign / length(y)), scale(z, sign / length(z))),
    scale: Math.cbrt(volume),
  };
}

export const place = (by: Placement, point: Vec3): Vec3 =>
  add(by.position, scale(rotate(by.rotation, point), by.scale));

/** `inner` acts first. */
export function compose(outer: Placement, inner: Placement): Placement {
  return {
    position: place(outer, inner.position),
    rotation: multiply(outer.rotation, inner.rotation),
    scale: outer.scale * inner.scale,
  };
}

export function invert({ position, rotation, scale: size }: Placement): Placement {
  return { position: scale(unrotate(rotation, position), -1 / size), rotation: inverse(rotation), scale: 1 / size };
}

/** `placement` as seen from `frame`. */
export const relative = (frame: Placement, placement: Placement): Placement => compose(invert(frame), placement);
