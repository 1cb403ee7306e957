import assert from "node:assert/strict";
import { test } from "node:test";
import { lightAttenuation, load, RigreelError, setWasmSource } from "rigreel";
import { arm, assertNear, characterBytes, open, readProjectFile } from "./support/core.mjs";

const bytes = arm().fbx.binary();
const NAMES = ["shoulder", "elbow", "hand", "prop"];

test("an ArrayBuffer, a view into a larger one and a Blob all load", async (t) => {
  const larger = new Uint8Array(bytes.length + 10);
  larger.set(bytes, 3);
  for (const source of [
    Uint8Array.from(bytes).buffer,
    new DataView(larger.buffer, 3, bytes.length),
    new Blob([bytes]),
  ]) {
    assert.deepEqual((await open(t, source)).nodes.names, NAMES);
  }
});

test("a wrong source or option rejects with its name", async () => {
  const cases = [
    ["walk.fbx", {}, TypeError, /source must be the file's content/],
    [bytes, { space: "blender" }, RangeError, /space/],
    [bytes, { onProgress: 1 }, TypeError, /onProgress/],
    [bytes, { signal: {} }, TypeError, /signal/],
    [bytes, { limits: { bones: 1 } }, TypeError, /limits\.bones/],
    [bytes, { limits: { nodes: -1 } }, RangeError, /limits\.nodes/],
  ];
  for (const [source, options, type, message] of cases) {
    await assert.rejects(load(source, options), (error) => error instanceof type && message.test(error.message));
  }
});

test("progress rises from 0 to 1, and an abort rejects with the signal's reason", async (t) => {
  const fractions = [];
  await open(t, characterBytes, { onProgress: (fraction) => fractions.push(fraction) });
  assert.deepEqual([fractions[0], fractions.at(-1)], [0, 1]);
  assert.deepEqual(
    fractions,
    fractions.toSorted((a, b) => a - b),
  );
  const controller = new AbortController();
  const loading = load(bytes, { signal: controller.signal });
  controller.abort();
  await assert.rejects(loading, { name: "AbortError" });
});

test("motionOnly leaves the motion as it is, with no meshes", async (t) => {
  const [whole, motion] = [await open(t, characterBytes), await open(t, characterBytes, { motionOnly: true })];
  assert.deepEqual([motion.meshes, motion.nodes.meshes.filter((mesh) => mesh >= 0).length], [[], 0]);
  assert.deepEqual(motion.createPose().sample(1, 0.4).worldMatrices, whole.createPose().sample(1, 0.4).worldMatrices);
});

test("lightAttenuation() follows range, attenuation and cone", () => {
  const spot = { type: "spot", range: 5, attenuation: [1, 0.5, 0.25], innerAngle: 0.5, outerAngle: 1.5, falloff: 2 };
  const share = (Math.cos(0.5) - Math.cos(0.75)) / (Math.cos(0.25) - Math.cos(0.75));
  assertNear(
    [0, 0.5, 0.8].map((angle) => lightAttenuation(spot, 2, Math.cos(angle))),
    [1 / 3, share ** 2 / 3, 0],
    1e-12,
  );
  assert.equal(lightAttenuation(spot, 5.1, 1), 0);
  assert.equal(lightAttenuation({ ...spot, type: "point", range: 0 }, 6, -1), 1 / 13);
  assert.equal(lightAttenuation({ ...spot, type: "directional" }, 100, -1), 1);
});

test("every code of the C tables is typed, and the manual lists the typed codes", () => {
  const found = (path, pattern) => [...String(readProjectFile(path)).matchAll(pattern)].map(([, code]) => code);
  const inC = ["src/base/error.h", "src/scene/warning.h"].flatMap((path) => found(path, /^ {2}X\((\w+)/gm));
  const typed = found("js/core/codes.ts", /\| "(\w+)"/g).sort();
  assert.deepEqual(
    inC.filter((code) => !typed.includes(code)),
    [],
  );
  assert.deepEqual(found("docs/errors.md", /^\| `([A-Z0-9_]+)`/gm).sort(), typed);
});

test("a missing .wasm says what to do, and a host can supply bytes, a module or a path", async (t) => {
  setWasmSource("no-such-folder/rigreel.wasm");
  await assert.rejects(
    load(bytes),
    (error) =>
      error instanceof RigreelError && error.code === "WASM_UNAVAILABLE" && /setWasmSource/.test(error.message),
  );
  const wasm = readProjectFile("dist/rigreel.wasm");
  for (const source of [wasm, new WebAssembly.Module(wasm), new URL("../../dist/rigreel.wasm", import.meta.url)]) {
    setWasmSource(source);
    assert.deepEqual((await open(t, bytes)).nodes.names, NAMES);
  }
});
