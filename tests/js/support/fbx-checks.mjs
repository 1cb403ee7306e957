// What the FBX tests share.
import assert from "node:assert/strict";
import { load } from "rigreel";

/** Loads bytes, text or an Fbx in the file's own space, unless the options say otherwise, until the test ends. */
export async function open(t, file, options) {
  const scene = await load(bytesOf(file), { space: "source", ...options });
  t.after(() => scene.dispose());
  return scene;
}

const bytesOf = (file) => (typeof file === "string" ? Buffer.from(file) : (file.binary?.() ?? file));

export const refuses = (file, code, message, options) =>
  assert.rejects(load(bytesOf(file), options), { name: "RigreelError", code, message });

export function near(actual, expected, tolerance = 1e-5) {
  const [got, wanted] = [actual, expected].map((value) => (typeof value === "number" ? [value] : [...value]));
  const agrees = (value, i) => Math.abs(got[i] - value) <= tolerance * Math.max(1, Math.abs(value));
  assert.ok(got.length === wanted.length && wanted.every(agrees), `got ${got}, expected ${wanted}`);
}

export const item = (array, index, size) => [...array.subarray(index * size, (index + 1) * size)];
export const matrixOf = (pose, name) => item(pose.worldMatrices, pose.scene.nodes.indexOf(name), 16);
export const positionOf = (pose, name) => matrixOf(pose, name).slice(12, 15);
export const codesOf = (scene) => scene.warnings.map((warning) => warning.code);
export const line = (from, to, seconds = 1) => ({ times: [0, seconds], values: [from, to] });
export const radians = (degrees) => (degrees * Math.PI) / 180;
