// Each row's transform relative to its parent row, so that the world transforms can be rebuilt from the rows alone.
import type { Pose } from "rigreel";
import { compose, decompose, givesWorld, solveLocal, TRANSFORM_LENGTH } from "./affine.js";
import type { Rows } from "./rows.js";

/** About a hundred roundings of a float32: above what a chain of products gathers, and far below what shows. */
const ROUNDING = 1e-5;
/** From here on, lost shear moves the end of a one-metre limb by a tenth of a millimetre. */
const NOTICEABLE = 1e-4;
const IDENTITY_MATRIX = Float32Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
const IDENTITY_TRANSFORM = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1];

export interface Relatives {
  localTranslations: Float32Array;
  localRotations: Float32Array;
  localScales: Float32Array;
  parentRows: Int32Array;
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
  const transform = new Float64Array(TRANSFORM_LENGTH);
  const local = new Float64Array(16);
  for (let frame = 0, at = 0; frame < frameCount; frame++) {
    const { translations, rotations, scales, worldMatrices, parents } = poseAt(frame);
    const worldOf = (row: number): Float32Array =>
      row < 0 ? IDENTITY_MATRIX : worldMatrices.subarray(16 * rows.sampled[row], 16 * rows.sampled[row] + 16);
    for (let row = 0; row < rows.nodes.length; row++, at++) {
      const node = rows.nodes[row];
      out.parentRows[at] = rows.parentOf(row, parents);
      if (node < 0) transform.set(IDENTITY_TRANSFORM);
      else {
        for (let i = 0; i < 3; i++) transform[i] = translations[3 * node + i];
        for (let i = 0; i < 4; i++) transform[3 + i] = rotations[4 * node + i];
        for (let i = 0; i < 3; i++) transform[7 + i] = scales[3 * node + i];
        compose(local, transform);
        // The node's own numbers serve unless a node between was dropped, or it inherits scale in a special way.
        const [parent, world] = [worldOf(out.parentRows[at]), worldOf(row)];
        if (!givesWorld(parent, local, world, ROUNDING)) {
          if (solveLocal(local, parent, world)) decompose(transform, local);
          compose(local, transform);
          if (!givesWorld(parent, local, world, NOTICEABLE)) onShear(row);
        }
      }
      for (let i = 0; i < 3; i++) out.localTranslations[3 * at + i] = transform[i];
      for (let i = 0; i < 4; i++) out.localRotations[4 * at + i] = transform[3 + i];
      for (let i = 0; i < 3; i++) out.localScales[3 * at + i] = transform[7 + i];
    }
  }
  return out;
}
