// Each row's transform relative to its parent row, so that the world transforms can be rebuilt from the rows alone.
import type { Pose } from "rigreel";
import { compose, decompose, IDENTITY, IDENTITY_MATRIX, relativeTo, TRANSFORM_SIZE } from "../../common/transform.js";
import type { Rows } from "./rows.js";

/** About a hundred roundings of a float32: above what a chain of products gathers, and far below what shows. */
const ROUNDING = 1e-5;
/** From here on, lost shear moves the end of a one-metre limb by a tenth of a millimetre. */
const NOTICEABLE = 1e-4;

type Numbers = ArrayLike<number>;

export interface Relatives {
  localTranslations: Float32Array;
  localRotations: Float32Array;
  localScales: Float32Array;
  parentRows: Int32Array;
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

/** `poseAt` gives each frame in turn. `onShear` is told of the rows that such a transform cannot place. */
export function sampleRelatives(
  rows: Rows,
  frameCount: number,
  poseAt: (frame: number) => Pose,
  onShear: (row: number) => void,
): Relatives {
  const count = frameCount * rows.nodes.length;
  const out: Relatives = {
    localTranslations: new Float32Array(3 * count),
    localRotations: new Float32Array(4 * count),
    localScales: new Float32Array(3 * count),
    parentRows: new Int32Array(count),
  };
  const transform = new Float64Array(TRANSFORM_SIZE);
  for (let frame = 0, at = 0; frame < frameCount; frame++) {
    const { translations, rotations, scales, worldMatrices, parents } = poseAt(frame);
    const worldOf = (row: number): Numbers =>
      row < 0 ? IDENTITY_MATRIX : worldMatrices.subarray(16 * rows.sampled[row], 16 * rows.sampled[row] + 16);
    for (let row = 0; row < rows.nodes.length; row++, at++) {
      const node = rows.nodes[row];
      out.parentRows[at] = rows.parentOf(row, parents);
      if (node < 0) transform.set(IDENTITY);
      else {
        for (let i = 0; i < 3; i++) transform[i] = translations[3 * node + i];
        for (let i = 0; i < 4; i++) transform[3 + i] = rotations[4 * node + i];
        for (let i = 0; i < 3; i++) transform[7 + i] = scales[3 * node + i];
        // The node's own numbers serve unless a node between was dropped, or it inherits scale in a special way.
        const [parent, world] = [worldOf(out.parentRows[at]), worldOf(row)];
        if (!givesWorld(parent, compose(transform), world, ROUNDING)) {
          const local = relativeTo(parent, world);
          // As in bake(), a mirror is a negative x scale. A collapsed matrix keeps the node's rotation.
          if (local) transform.set(decompose(local, [...transform.subarray(0, 7), 1, 1, 1]).transform);
          if (!givesWorld(parent, compose(transform), world, NOTICEABLE)) onShear(row);
        }
      }
      for (let i = 0; i < 3; i++) out.localTranslations[3 * at + i] = transform[i];
      for (let i = 0; i < 4; i++) out.localRotations[4 * at + i] = transform[3 + i];
      for (let i = 0; i < 3; i++) out.localScales[3 * at + i] = transform[7 + i];
    }
  }
  return out;
}
