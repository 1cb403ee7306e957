// Small arithmetic, and one seeded random sequence: the output depends on the order in which it is drawn.
let state = 0x2f6e2b1;

export function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}

/** @param {number} a @param {number} b @param {number} f */
export const mix = (a, b, f) => a + (b - a) * f;
/** @param {number} a @param {number} b */
export const between = (a, b) => mix(a, b, random());
/** @template T @param {T[]} list */
export const pick = (list) => list[Math.floor(random() * list.length)];
/** @param {number} n */
export const range = (n) => Array.from({ length: n }, (_, i) => i);
/** @param {number} f */
export const ease = (f) => f * f * (3 - 2 * f);
/** @param {number} i */
export const sign = (i) => (i % 2 ? 1 : -1);
