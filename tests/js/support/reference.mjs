// Plain 64-bit arithmetic, for tests that work a pose out on their own. Matrices are column-major.
export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export const multiply = (...matrices) =>
  matrices.reduce((a, b) =>
    a.map((_, i) => [0, 1, 2, 3].reduce((s, k) => s + a[k * 4 + (i % 4)] * b[(i & 12) + k], 0)),
  );

/** The product of two quaternions. */
export const times = ([x, y, z, w], [a, b, c, d]) => [
  w * a + x * d + y * c - z * b,
  w * b - x * c + y * d + z * a,
  w * c + x * b - y * a + z * d,
  w * d - x * a - y * b - z * c,
];

/** `order` names the axes as they are applied. */
export function quaternion(radians, order) {
  const about = (axis) => [0, 0, 0, Math.cos(radians[axis] / 2)].with(axis, Math.sin(radians[axis] / 2));
  return [...order].map((letter) => about("XYZ".indexOf(letter))).reduce((before, next) => times(next, before));
}

export function compose(translation, q = [0, 0, 0, 1], scale = [1, 1, 1]) {
  const column = (axis) =>
    times(times(q, [0, 0, 0, 0].with(axis, scale[axis])), [-q[0], -q[1], -q[2], q[3]]).with(3, 0);
  return [...column(0), ...column(1), ...column(2), ...translation.slice(0, 3), 1];
}

/** Seeded choices. */
export function dice(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const below = (count) => Math.floor(next() * count);
  return {
    below,
    real: (reach) => Math.fround((next() * 2 - 1) * reach),
    pick: (choices) => choices[below(choices.length)],
    some: (length, make) => Array.from({ length }, (_, i) => make(i)),
  };
}
