// A skin's influences as glTF's sets of four.
import type { Skin } from "rigreel";

export interface InfluenceSet {
  readonly joints: Uint8Array | Uint16Array;
  readonly weights: Float32Array | Uint16Array;
}

const FULL_WEIGHT = 65535;

/**
 * Every influence of each of `vertices`, heaviest first. glTF wants no joint twice, no negative weight, and a sum of 1
 * to the last bit.
 */
export function packInfluences(skin: Skin, vertices: Uint32Array, compact: boolean): InfluenceSet[] {
  const { offsets, joints, weights } = skin.influences;
  const Joints = skin.joints.length <= 256 ? Uint8Array : Uint16Array;
  const Weights = compact ? Uint16Array : Float32Array;
  const sets = Array.from({ length: Math.max(1, Math.ceil(skin.maxInfluences / 4)) }, () => ({
    joints: new Joints(vertices.length * 4),
    weights: new Weights(vertices.length * 4),
  }));
  const ownJoints = new Uint16Array(sets.length * 4);
  const ownWeights = new Float64Array(sets.length * 4);
  for (let i = 0; i < vertices.length; i++) {
    let count = 0;
    let total = 0;
    for (let entry = offsets[vertices[i]], end = offsets[vertices[i] + 1]; entry < end; entry++) {
      if (!(weights[entry] > 0)) continue;
      const joint = joints[entry];
      let place = 0;
      while (place < count && ownJoints[place] !== joint) place++;
      if (place === count) ownWeights[count++] = 0;
      ownJoints[place] = joint;
      ownWeights[place] += weights[entry];
      total += weights[entry];
    }
    let left = compact ? FULL_WEIGHT : 1;
    for (let place = 1; place < count; place++) {
      const share = ownWeights[place] / total;
      const weight = compact ? Math.round(share * FULL_WEIGHT) : Math.fround(share);
      if (weight === 0) continue;
      const set = sets[place >> 2];
      set.joints[i * 4 + (place & 3)] = ownJoints[place];
      set.weights[i * 4 + (place & 3)] = weight;
      left -= weight;
    }
    sets[0].joints[i * 4] = ownJoints[0];
    sets[0].weights[i * 4] = left;
  }
  return sets;
}
