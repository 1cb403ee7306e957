// A plain node cannot shear, but a turn inside an uneven scale does, so two nodes hold any matrix.
import { decompose, IDENTITY_MATRIX } from "../common/transform.js";

/** Each sweep squares the error, and three axes are square to within rounding after five. */
const SWEEPS = 8;

/** One transform, or an outer and an inner one, whose product is the matrix. */
export function splitMatrix(matrix: ArrayLike<number>): number[][] {
  const whole = decompose(matrix);
  if (!(whole.shear > 1e-6)) return [whole.transform];
  // One-sided Jacobi: turn pairs of axes until all are square, and do the same to the identity.
  const [outer, turn] = [Array.from(matrix), [...IDENTITY_MATRIX]];
  const dot = (a: number, b: number) => outer[a] * outer[b] + outer[a + 1] * outer[b + 1] + outer[a + 2] * outer[b + 2];
  for (let step = 0; step < 3 * SWEEPS; step++) {
    const [a, b] = [(step % 3) * 4, ((step + 1) % 3) * 4];
    const angle = Math.atan((2 * dot(a, b)) / (dot(a, a) - dot(b, b))) / 2 || 0;
    const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
    for (const m of [outer, turn]) {
      for (let k = 0; k < 3; k++) {
        [m[a + k], m[b + k]] = [cosine * m[a + k] + sine * m[b + k], cosine * m[b + k] - sine * m[a + k]];
      }
    }
  }
  const inverse = turn.map((_, i) => turn[(i % 4) * 4 + (i >> 2)]);
  return [decompose(outer).transform, decompose(inverse).transform];
}
