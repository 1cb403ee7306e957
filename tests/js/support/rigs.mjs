// Small scenes from plain arrays, and the arithmetic that their tests expect.
import { createScene } from "rigreel";
import { Quaternion, Vector3 } from "three";
import { assertNear } from "./core.mjs";

export const radians = (degrees) => (degrees * Math.PI) / 180;
export const about = (axis, degrees) =>
  new Quaternion().setFromAxisAngle(new Vector3(...axis).normalize(), radians(degrees)).toArray();
export const aboutY = (degrees) => about([0, 1, 0], degrees);
export const aboutZ = (degrees) => about([0, 0, 1], degrees);
export const product = (...turns) =>
  turns.reduce((q, next) => q.multiply(new Quaternion(...next)), new Quaternion()).toArray();
export const turned = (rotation, vector) =>
  new Vector3(...vector).applyQuaternion(new Quaternion(...rotation)).toArray();
export const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));

/** A track whose keys lie evenly over `seconds`. */
export function keys(target, values, { seconds = 1, ...more } = {}) {
  const times = values.map((_, i) => (seconds * i) / Math.max(values.length - 1, 1));
  return { ...target, times, values: values.flat(2), ...more };
}
export const moves = (node, values, more) => keys({ node, property: "translation" }, values, more);
export const turns = (node, values, more) => keys({ node, property: "rotation" }, values, more);
export const grows = (node, values, more) => keys({ node, property: "scale" }, values, more);

/** `clips` has each clip's tracks under its name. */
export async function describe(t, nodes, clips = {}, more = {}) {
  const scene = await createScene({
    nodes,
    clips: Object.entries(clips).map(([name, tracks]) => ({ name, tracks })),
    ...more,
  });
  t.after(() => scene.dispose());
  return scene;
}

/** A quaternion and its negative are one rotation. */
export function assertRotation(got, wanted, tolerance = 1e-6, message = "") {
  const sign = Math.sign(wanted.reduce((sum, value, i) => sum + value * got[i], 0));
  assertNear(
    got,
    wanted.map((value) => value * sign),
    tolerance,
    message,
  );
}

export const TRIANGLE = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] };
