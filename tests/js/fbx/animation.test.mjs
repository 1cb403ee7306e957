import assert from "node:assert/strict";
import { test } from "node:test";
import { codesOf, line, worldMatrix, worldPosition } from "../support/core.mjs";
import { near, open } from "../support/fbx-checks.mjs";
import { Fbx, KEY, QUAD } from "../support/fbx-writer.mjs";

/** The curve's values at those times, in both encodings. */
async function checkCurve(t, curve, times, expected) {
  const fbx = new Fbx();
  fbx.clip("clip").animate(fbx.node("node"), "Lcl Translation", { x: curve });
  for (const bytes of [fbx.binary(), fbx.ascii()]) {
    const pose = (await open(t, bytes)).createPose();
    const values = times.map((time) => pose.sample(0, time).translations[0]);
    near(values, expected);
  }
}

// Halfway along a span of one second, a cubic is the mean of its ends plus (out-slope - in-slope) / 8.
const midpoint = (from, to, outSlope, inSlope) => (from + to) / 2 + (outSlope - inSlope) / 8;
const RISE = { times: [0, 1, 2], values: [0, 1, 5] };

const CURVES = {
  steps: [{ ...RISE, flags: KEY.step }, [0.9, 1, 1.9, 2], [0, 1, 1, 5]],
  "steps to the next value": [{ ...RISE, flags: KEY.stepNext }, [0, 0.1, 1, 1.1], [0, 1, 1, 5]],
  "a kind for each key": [{ ...RISE, keys: [{ flags: KEY.step }, {}, {}] }, [0.5, 1.5], [0, 3]],
  "two keys at one time": [{ times: [0, 1, 1, 2], values: [0, 1, 7, 9] }, [0.5, 1, 1.5], [0.5, 7, 8]],
  "user tangents": [{ ...line(0, 1), flags: KEY.user, data: [4, -2] }, [0.5], [midpoint(0, 1, 4, -2)]],
  // At u = 1/2 the time is (3 * 0.8 + 3 * 0.9 + 1) / 8, and the value (3 * 1.6 + 3 * 1 + 1) / 8.
  "weighted tangents": [{ ...line(0, 1), flags: KEY.user, data: [2, 0], weights: [0.8, 0.1] }, [0.7625], [1.1]],
  "automatic tangents": [{ ...RISE, flags: KEY.auto }, [0.5, 1.5], [midpoint(0, 1, 1, 2.5), midpoint(1, 5, 2.5, 4)]],
  "a bias of a half": [{ ...RISE, flags: KEY.auto, data: [50, -50] }, [1.5], [midpoint(1, 5, 2.5 + (4 - 2.5) / 2, 4)]],
  "clamped beside an equal key": [
    { times: [0, 1, 2], values: [1, 1, 5], flags: KEY.auto | KEY.clamp },
    [0.5, 1.5],
    [1, midpoint(1, 5, 0, 4)],
  ],
  "progressive clamping": [
    { times: [0, 1, 2], values: [0, 1, 21], flags: KEY.auto | KEY.timeIndependent | KEY.progressive },
    [1.5],
    [midpoint(1, 21, 3, 0)],
  ],
  // Tension 1/2 and bias 1/2: (1.5 * 1 + 0.5 * 4) / 4 in the middle, and 1.5 * 4 / 2 at the end.
  TCB: [{ ...RISE, flags: KEY.tcb, data: [0.5, 0, 0.5] }, [1.5], [midpoint(1, 5, 0.875, 3)]],
  "held ends": [RISE, [-1, 3], [0, 5]],
  "sloping ends": [{ ...RISE, before: { type: "K" }, after: { type: "K" } }, [-1, 3], [-1, 9]],
  "repeats and mirrors": [{ ...RISE, before: { type: "M" }, after: { type: "R" } }, [-0.5, 3.5], [0.5, 3]],
  "two accumulating repeats": [{ ...RISE, after: { type: "A", repetitions: 2 } }, [3, 5, 100], [6, 11, 15]],
};
for (const [name, [curve, times, expected]] of Object.entries(CURVES)) {
  test(`a curve with ${name}`, (t) => checkCurve(t, curve, times, expected));
}

test("clips keep their order and declared spans, and list their tracks", async (t) => {
  const fbx = new Fbx();
  const node = fbx.node("node", { translation: [7, 8, 9] });
  fbx.clip("z", { start: -1, stop: 3 }).animate(node, "Lcl Translation", { y: line(0, 2), z: 4 });
  fbx.clip("a").animate(node, "Visibility", line(1, 0));
  const scene = await open(t, fbx);
  const describe = ({ name, start, duration, tracks: [track] }) => [
    name,
    start,
    duration,
    track.channel,
    track.property,
  ];
  assert.deepEqual(scene.clips.map(describe), [
    ["z", -1, 4, "Lcl Translation", "Y"],
    ["a", 0, 1, "Visibility", ""],
  ]);
  const pose = scene.createPose();
  near(worldPosition(pose.sample("z", 1.5), "node"), [0, 1, 4]);
  near(worldPosition(pose.sample("a", 0), "node"), [7, 8, 9]);
  assert.deepEqual([pose.visible[0], pose.sample("a", 0.01).visible[0]], [1, 0]);
});

async function layered(t, property, base, properties, top) {
  const fbx = new Fbx();
  const node = fbx.node("node", { translation: [100, 0, 0] });
  const clip = fbx.clip("clip");
  if (base) clip.animate(node, property, base);
  const layer = clip.layer("top", properties).animate(node, property, top);
  if (properties.fades) layer.animate(layer.object, "Weight", line(0, 100));
  const scene = await open(t, fbx);
  return { scene, matrix: worldMatrix(scene.createPose().sample(0, 0.5), "node") };
}

const LAYERS = {
  "an additive layer": [{ Weight: 25 }, 7],
  "an overriding layer": [{ Weight: 25, BlendMode: 1 }, 8],
  "a layer that passes through": [{ Weight: 25, BlendMode: 2 }, 5.75],
  "a weight above 100": [{ Weight: 300 }, 13],
  "an animated weight": [{ fades: true }, 9],
  "a muted layer": [{ Mute: true }, 5],
};
for (const [name, [properties, expected]] of Object.entries(LAYERS)) {
  test(`${name} over 5, with the value 8`, async (t) => {
    near((await layered(t, "Lcl Translation", { x: line(0, 10) }, properties, { x: 8 })).matrix[12], expected);
  });
}

test("a layer adds to the rest value when the base leaves it, and solo is warned of", async (t) => {
  const { scene, matrix } = await layered(t, "Lcl Translation", undefined, { Solo: true }, { x: 8 });
  near(matrix[12], 108);
  assert.deepEqual(codesOf(scene), ["FBX_LAYER_SOLO_IGNORED"]);
});

test("scales and rotations accumulate by their modes", async (t) => {
  const scale = (x) => ({ x, y: 1, z: 1 });
  near((await layered(t, "Lcl Scaling", scale(2), { Weight: 50 }, scale(9))).matrix[0], 6);
  near((await layered(t, "Lcl Scaling", scale(2), { Weight: 50, ScaleAccumulationMode: 1 }, scale(9))).matrix[0], 6.5);
  // Rx * Rz takes the x axis to z, and the summed angles, Rz * Rx, take it to y.
  const turn = async (properties) => (await layered(t, "Lcl Rotation", { x: 90 }, properties, { z: 90 })).matrix;
  near((await turn({})).slice(0, 3), [0, 0, 1]);
  near((await turn({ RotationAccumulationMode: 1 })).slice(0, 3), [0, 1, 0]);
});

test("layers reach visibility, morphs and lights too", async (t) => {
  const fbx = new Fbx();
  const face = fbx.mesh("face", QUAD);
  const targets = [
    [face, "Visibility", 0.5],
    [fbx.morph(face, "smile", []), "DeformPercent", 20],
    [fbx.light("lamp", {}).attribute, "Intensity", 150],
  ];
  const base = fbx.clip("clip");
  for (const layer of [base, base.layer("top", {})]) {
    for (const [target, name, value] of targets) layer.animate(target, name, line(0, value));
  }
  const pose = (await open(t, fbx)).createPose();
  const state = () => [pose.visible[0], pose.morphWeights(0)[0], pose.lights()[0].intensity];
  pose.sample(0, 0.5);
  near(state(), [0, 0.2, 1.5]);
  pose.sample(0, 1);
  near(state(), [1, 0.4, 3]);
});

test("a connected property follows the end of its chain in clips, and a loop is ignored", async (t) => {
  const fbx = new Fbx();
  const [a, b, c, d] = ["a", "b", "c", "d"].map((name, i) => fbx.node(name, { translation: [i + 1, 0, 0] }));
  const T = "Lcl Translation";
  fbx.connectProperties(b, T, c, T).connectProperties(a, T, b, T).connectProperties(d, T, d, T);
  fbx
    .clip("moves")
    .animate(a, T, { x: line(0, 20) })
    .animate(c, T, { x: 99 })
    .animate(d, T, { x: 6 });
  fbx.clip("still");
  const pose = (await open(t, fbx)).createPose();
  const xs = () => ["a", "b", "c", "d"].map((name) => worldPosition(pose, name)[0]);
  near(xs(), [1, 2, 3, 4]);
  pose.sample("moves", 0.5);
  near(xs(), [10, 10, 10, 6]);
  pose.sample("still", 0.5);
  near(xs(), [1, 1, 1, 4]);
});

test("a pivot can be animated, and an animated geometric transform is warned of", async (t) => {
  const fbx = new Fbx();
  const node = fbx.node("node", { rotation: [0, 0, 180] });
  fbx
    .clip("clip")
    .animate(node, "RotationPivot", { x: line(0, 2) })
    .animate(node, "GeometricRotation", { x: line(0, 2) });
  const scene = await open(t, fbx);
  near(worldPosition(scene.createPose().sample(0, 0.5), "node"), [2, 0, 0]);
  assert.deepEqual(codesOf(scene), ["FBX_ANIMATION_IGNORED"]);
});
