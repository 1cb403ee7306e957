// Turns a scene's poses into BVH's terms. BVH has no rest rotation, so every joint gets the world's axes at rest: its
// rotation is then its turn away from rest, and a frame of zeros is the rest pose.
import type { ClipReference, Quaternion, Scene, Vec3 } from "rigreel";
import { inverse, length, multiply, rotate, subtract } from "../common/vectors.js";
import { toZxyDegrees } from "./rotation.js";
import type { Joint } from "./skeleton.js";

export interface Motion {
  /** Of each joint from its parent, at rest. */
  offsets: Vec3[];
  /** Whether each joint leaves its offset, and so needs position channels. */
  slides: boolean[];
  /** Whether each joint's scale changes, which BVH cannot say. */
  rescales: boolean[];
  /** For each frame and joint, the position, and then degrees about Z, X and Y. */
  values: Float64Array;
}

export const VALUES_PER_JOINT = 6;

// Shares of the skeleton's size and of a joint's scale. They are well above the rounding of 32-bit world matrices.
const LEAST_SLIDE = 1e-4;
const LEAST_RESCALE = 1e-3;

const vectorAt = (array: Float32Array, i: number): Vec3 => [array[i * 3], array[i * 3 + 1], array[i * 3 + 2]];
const quaternionAt = (array: Float32Array, i: number): Quaternion => [
  array[i * 4],
  array[i * 4 + 1],
  array[i * 4 + 2],
  array[i * 4 + 3],
];

export function sampleMotion(scene: Scene, clip: ClipReference | null, joints: Joint[], times: number[]): Motion {
  const nodes = joints.map(({ node }) => Math.max(node, 0));
  const channels = ["worldTranslations", "worldRotations", "worldScales"] as const;
  const rest = scene.bake(null, { nodes, channels, times: [0] });
  const played = scene.bake(clip, { nodes, channels, times });
  const positionIn = (baked: typeof rest, frame: number, joint: number): Vec3 =>
    joint < 0 || joints[joint].node < 0 ? [0, 0, 0] : vectorAt(baked.worldTranslations, frame * joints.length + joint);

  // Readers disagree on whether a position adds to the offset. With none for the root, they agree on that joint.
  const offsets = joints.map(
    ({ parent }, i): Vec3 => (parent < 0 ? [0, 0, 0] : subtract(positionIn(rest, 0, i), positionIn(rest, 0, parent))),
  );
  const size = joints.reduce(
    (most, _, i) => Math.max(most, length(subtract(positionIn(rest, 0, i), positionIn(rest, 0, 0)))),
    0,
  );
  const slides = joints.map(({ parent }) => parent < 0);
  const rescales = joints.map(() => false);
  const values = new Float64Array(times.length * joints.length * VALUES_PER_JOINT);
  const angles = joints.map((): Vec3 => [0, 0, 0]);
  const turns: Quaternion[] = [];

  for (let frame = 0, item = 0; frame < times.length; frame++) {
    for (const [i, { node, parent }] of joints.entries()) {
      turns[i] =
        node < 0
          ? [0, 0, 0, 1]
          : multiply(quaternionAt(played.worldRotations, item), inverse(quaternionAt(rest.worldRotations, i)));
      const toParent = inverse(turns[parent] ?? [0, 0, 0, 1]);
      const position = rotate(toParent, subtract(positionIn(played, frame, i), positionIn(played, frame, parent)));
      angles[i] = toZxyDegrees(multiply(toParent, turns[i]), angles[i]);
      values.set(position, item * VALUES_PER_JOINT);
      values.set(angles[i], item * VALUES_PER_JOINT + 3);
      slides[i] ||= length(subtract(position, offsets[i])) > LEAST_SLIDE * size;
      const restScale = vectorAt(rest.worldScales, i);
      rescales[i] ||=
        node >= 0 &&
        length(subtract(vectorAt(played.worldScales, item), restScale)) > LEAST_RESCALE * length(restScale);
      item++;
    }
  }
  return { offsets, slides, rescales, values };
}
