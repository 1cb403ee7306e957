// Motion that bends much within a frame: cubic keys in glTF, and lines that are cut from them for Three.js.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { load } from "rigreel";
import { toDocument, toGLB } from "rigreel/gltf";
import { Fbx, KEY, QUAD } from "../support/fbx-writer.mjs";
import { assertValid, jsonOf, oddTimes, worstStray } from "../support/gltf.mjs";

const FRAMES = Array.from({ length: 16 }, (_, frame) => frame / 30);
const DURATION = FRAMES.at(-1);
const interpolationsOf = (glb) => jsonOf(glb).animations[0].samplers.map(({ interpolation }) => interpolation);

/** Two joints and a tool of a metre. `curveOf` gives the curve of each of the first's axes and the second's angles. */
function shaken(curveOf) {
  const fbx = new Fbx();
  const clip = fbx.clip("shake", { stop: DURATION });
  const base = fbx.joint("base");
  const wrist = fbx.joint("wrist", { parent: base, translation: [0, 50, 0] });
  fbx.mesh("tool", { ...QUAD, points: QUAD.points.map((value) => value * 100), parent: wrist });
  clip.animate(base, "Lcl Translation", { x: curveOf(0), y: curveOf(1), z: curveOf(2) });
  clip.animate(wrist, "Lcl Rotation", { x: curveOf(3), y: curveOf(4), z: curveOf(5) });
  return load(fbx.binary());
}

const zigzag = (axis) => ({
  times: FRAMES,
  values: FRAMES.map((_, frame) => 12 * Math.sin(frame * (2 + axis / 7))),
  flags: KEY.auto,
});

test("no point of a shaken tool strays further than the tolerance, with cubic keys or without", async () => {
  const steps = fc.array(fc.integer({ min: -100, max: 100 }), { minLength: FRAMES.length, maxLength: FRAMES.length });
  const curve = fc.record({
    steps,
    // Degrees or centimetres a frame, and once in a while a corner or a jump.
    size: fc.constantFrom(0, 1, 8, 60),
    drift: fc.constantFrom(0, 0, 50),
    odd: fc.option(fc.constantFrom(KEY.linear, KEY.step), { freq: 2 }),
  });
  const seen = new Set();
  const property = fc.asyncProperty(
    fc.array(curve, { minLength: 6, maxLength: 6 }),
    fc.record({ tolerance: fc.constantFrom(1e-4, 1e-3), compress: fc.boolean(), cubic: fc.boolean() }),
    async (curves, options) => {
      const scene = await shaken((axis) => {
        const { steps, size, drift, odd } = curves[axis];
        const values = steps.map((step, frame) => (step * size) / 100 + drift * frame);
        const keys = FRAMES.map((_, frame) => ({ flags: (frame === 7 && axis % 3 === 0 && odd) || KEY.auto }));
        return { times: FRAMES, values, keys };
      });
      const { bytes, warnings } = await toGLB(scene, options);
      await assertValid(bytes);
      for (const interpolation of interpolationsOf(bytes)) seen.add(`${options.cubic} ${interpolation}`);
      const stray = await worstStray(bytes, scene, 0, oddTimes(DURATION, 400));
      assert.ok(stray <= options.tolerance && warnings.length === 0, `strays ${stray}`);
      scene.dispose();
    },
  );
  await fc.assert(property, { seed: 17, numRuns: Number(process.env.RUNS ?? 20), endOnFailure: true });
  assert.deepEqual([seen.has("true CUBICSPLINE"), seen.has("false CUBICSPLINE")], [true, false]);
});

test("cubic keys lie on every frame, and make the file smaller", async (t) => {
  const scene = await shaken(zigzag);
  t.after(() => scene.dispose());
  const [cubic, linear] = await Promise.all([true, false].map((cubic) => toGLB(scene, { cubic, motionOnly: true })));
  assert.deepEqual(interpolationsOf(cubic.bytes), ["CUBICSPLINE", "CUBICSPLINE"]);
  assert.ok(cubic.bytes.length * 1.5 < linear.bytes.length, `${cubic.bytes.length} and ${linear.bytes.length} bytes`);
  for (const sampler of (await toDocument(scene)).document.getRoot().listAnimations()[0].listSamplers()) {
    const times = sampler.getInput().getArray();
    for (const frame of FRAMES)
      assert.ok(
        times.some((time) => Math.abs(time - frame) < 1e-6),
        `no key at ${frame}`,
      );
  }
});

test("a curve that steps on every frame stays stepped", async (t) => {
  const scene = await shaken((axis) => ({ ...zigzag(axis), flags: KEY.step }));
  t.after(() => scene.dispose());
  assert.deepEqual(interpolationsOf((await toGLB(scene)).bytes), ["STEP", "STEP"]);
});
