// What the readers' tests add to core.mjs.
import assert from "node:assert/strict";
import { open as openScene } from "./core.mjs";

/** Loads in the file's own space, unless the options say otherwise. */
export const open = (t, file, options) => openScene(t, file, { space: "source", ...options });

/** Unlike assertNear(), its tolerance grows with the expected value. */
export function near(actual, expected, tolerance = 1e-5) {
  const [got, wanted] = [actual, expected].map((value) => (typeof value === "number" ? [value] : [...value]));
  const agrees = (value, i) => Math.abs(got[i] - value) <= tolerance * Math.max(1, Math.abs(value));
  assert.ok(got.length === wanted.length && wanted.every(agrees), `got ${got}, expected ${wanted}`);
}

export const radians = (degrees) => (degrees * Math.PI) / 180;
