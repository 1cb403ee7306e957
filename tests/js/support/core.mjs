// What the tests of the core share.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { load } from "rigreel";
import { Fbx } from "./fbx-writer.mjs";

export const readProjectFile = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url));
export const characterBytes = readProjectFile("examples/assets/character.fbx");

const bytesOf = (file) => (typeof file === "string" ? Buffer.from(file) : (file.binary?.() ?? file));

/** Loads bytes, text or an Fbx, and disposes of the scene when the test ends. */
export async function open(t, file, options) {
  const scene = await load(bytesOf(file), options);
  t.after(() => scene.dispose());
  return scene;
}

export const refuses = (file, code, message, options) =>
  assert.rejects(load(bytesOf(file), options), { name: "RigreelError", code, message });

export const codesOf = (scene) => scene.warnings.map((warning) => warning.code);
export const item = (array, index, width) => Array.from(array.slice(index * width, (index + 1) * width));
export const worldMatrix = (pose, name) => item(pose.worldMatrices, pose.scene.nodes.indexOf(name), 16);
export const worldPosition = (pose, name) => worldMatrix(pose, name).slice(12, 15);
export const line = (from, to, seconds = 1) => ({ times: [0, seconds], values: [from, to] });

export function assertNear(got, wanted, tolerance = 1e-5, message = "") {
  const [a, b] = [got, wanted].map((value) => (typeof value === "number" ? [value] : Array.from(value)));
  assert.equal(a.length, b.length, `${message} length`);
  const i = b.findIndex((value, k) => !(Math.abs(a[k] - value) <= tolerance));
  if (i >= 0) assert.fail(`${message} item ${i}: got ${a.slice(i, i + 4)}, wanted ${b.slice(i, i + 4)}`);
}

/** Every array of a pose, copied. */
export function snapshot(pose) {
  const names = ["translations", "rotations", "scales", "worldMatrices", "visible", "drawn", "parents", "meshes"];
  return Object.fromEntries(names.map((name) => [name, pose[name].slice()]));
}

/** An arm along +X of two bones, 100 and 50 long. In "swing" the shoulder turns 90 degrees about Z in one second. */
export function arm(options) {
  const fbx = new Fbx(options);
  const shoulder = fbx.joint("shoulder");
  const elbow = fbx.joint("elbow", { parent: shoulder, translation: [100, 0, 0] });
  const hand = fbx.joint("hand", { parent: elbow, translation: [50, 0, 0] });
  const prop = fbx.node("prop", { translation: [0, 0, 700] });
  fbx.clip("swing").animate(shoulder, "Lcl Rotation", { z: line(0, 90) });
  fbx.clip("bend").animate(elbow, "Lcl Rotation", { z: line(0, 90) });
  return { fbx, shoulder, elbow, hand, prop };
}
