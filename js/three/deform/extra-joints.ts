// Three.js's shaders take four influences. A vertex with more keeps its three heaviest, and takes for the fourth an
// extra joint whose matrix is the blend of all its others. That is the same sum, and it works with any shader.
import type { PackedSkin, Skin } from "rigreel";

const KEPT = 3;
/** Blending this many matrices costs a frame about as much as drawing from a vertex table does. */
const MOST_TERMS = 256;
/** Joint indices have 16 bits. */
const MOST_JOINTS = 2 ** 16;

export class ExtraJoints {
  readonly packed: PackedSkin;
  readonly #first: number;
  /** Extra joint n is the sum of the terms from ends[n - 1] up to ends[n]. */
  readonly #ends: number[] = [];
  readonly #joints: number[] = [];
  readonly #weights: number[] = [];

  /** Undefined for a skin that would need too many. */
  static of(skin: Skin): ExtraJoints | undefined {
    const extra = new ExtraJoints(skin);
    return skin.maxInfluences <= KEPT + 1 || extra.#assign(skin.influences) ? extra : undefined;
  }

  private constructor(skin: Skin) {
    this.packed = skin.pack(4);
    this.#first = skin.joints.length;
  }

  /** With the skin's own. */
  get jointCount(): number {
    return this.#first + this.#ends.length;
  }

  #assign({ offsets, joints, weights }: Skin["influences"]): boolean {
    const known = new Map<string, number>();
    for (let vertex = 0; vertex < offsets.length - 1; vertex++) {
      const start = offsets[vertex] + KEPT;
      const end = offsets[vertex + 1];
      if (end - start <= 1) continue;
      let [key, sum] = ["", 0];
      for (let at = start; at < end; at++) {
        key += `${joints[at]} ${weights[at]} `;
        sum += weights[at];
      }
      if (!known.has(key)) {
        known.set(key, this.jointCount);
        this.#joints.push(...joints.subarray(start, end));
        for (let at = start; at < end; at++) this.#weights.push(weights[at] && weights[at] / sum);
        this.#ends.push(this.#joints.length);
        if (this.#joints.length > MOST_TERMS || this.jointCount > MOST_JOINTS) return false;
      }
      this.packed.joints[vertex * 4 + KEPT] = known.get(key) as number;
      this.packed.weights.set(weights.subarray(start - KEPT, start), vertex * 4);
      this.packed.weights[vertex * 4 + KEPT] = sum;
    }
    // Negative weights can cancel.
    return this.#weights.every(Number.isFinite);
  }

  /** Writes the extra joints' matrices after the skin's own. */
  blend(matrices: Float32Array): void {
    const ends = this.#ends;
    const joints = this.#joints;
    const weights = this.#weights;
    for (let extra = 0, start = 0; extra < ends.length; start = ends[extra++]) {
      // Written out, so that each term's joint and weight are read once.
      // biome-ignore format: one column a line
      let xx = 0, xy = 0, xz = 0,
        yx = 0, yy = 0, yz = 0,
        zx = 0, zy = 0, zz = 0,
        tx = 0, ty = 0, tz = 0;
      for (let term = start, end = ends[extra]; term < end; term++) {
        const at = joints[term] * 16;
        const weight = weights[term];
        xx += matrices[at] * weight;
        xy += matrices[at + 1] * weight;
        xz += matrices[at + 2] * weight;
        yx += matrices[at + 4] * weight;
        yy += matrices[at + 5] * weight;
        yz += matrices[at + 6] * weight;
        zx += matrices[at + 8] * weight;
        zy += matrices[at + 9] * weight;
        zz += matrices[at + 10] * weight;
        tx += matrices[at + 12] * weight;
        ty += matrices[at + 13] * weight;
        tz += matrices[at + 14] * weight;
      }
      const out = (this.#first + extra) * 16;
      matrices[out] = xx;
      matrices[out + 1] = xy;
      matrices[out + 2] = xz;
      matrices[out + 4] = yx;
      matrices[out + 5] = yy;
      matrices[out + 6] = yz;
      matrices[out + 8] = zx;
      matrices[out + 9] = zy;
      matrices[out + 10] = zz;
      matrices[out + 12] = tx;
      matrices[out + 13] = ty;
      matrices[out + 14] = tz;
      matrices[out + 15] = 1;
    }
  }
}
