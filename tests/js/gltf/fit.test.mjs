// The curve fitter, through toGLB(). Three.js plays the result, and the scene's own pose says where things belong.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { createScene, load } from "rigreel";
import { toDocument, toGLB } from "rigreel/gltf";
import { Fbx, KEY, QUAD } from "../support/fbx-writer.mjs";
import { assertValid, oddTimes, play, worstStray } from "../support/gltf.mjs";

const between = (min, max) => fc.integer({ min: 0, max: 1000 }).map((i) => min + ((max - min) * i) / 1000);
const triple = (part) => fc.tuple(part, part, part);
const BIG_QUAD = { ...QUAD, points: QUAD.points.map((value) => value * 60) };

async function open(t, fbx) {
  const scene = await load(fbx.binary());
  t.after(() => scene.dispose());
  return scene;
}

async function channelsOf(scene, options) {
  const { document } = await toDocument(scene, options);
  const channels = document.getRoot().listAnimations()[0].listChannels();
  return Object.fromEntries(
    channels.map((channel) => [
      `${channel.getTargetNode().getName()}.${channel.getTargetPath()}`,
      {
        interpolation: channel.getSampler().getInterpolation(),
        times: [...channel.getSampler().getInput().getArray()],
        values: [...channel.getSampler().getOutput().getArray()],
      },
    ]),
  );
}

function curve(min, max) {
  const key = fc.record({
    tick: fc.integer({ min: 0, max: 194 }),
    value: between(min, max),
    flags: fc.constantFrom(KEY.linear, KEY.step, KEY.stepNext, KEY.auto, KEY.user),
    data: fc.tuple(between(min - max, max - min), between(min - max, max - min)),
    weights: fc.option(fc.tuple(between(0.05, 0.9), between(0.05, 0.9)), { nil: undefined, freq: 2 }),
  });
  const outside = fc.option(fc.record({ type: fc.constantFrom("R", "M") }), { nil: undefined, freq: 2 });
  return fc
    .record({
      keys: fc.uniqueArray(key, { selector: ({ tick }) => Math.floor(tick / 20), minLength: 1, maxLength: 5 }),
      after: outside,
    })
    .map(({ keys, after }) => {
      keys.sort((a, b) => a.tick - b.tick);
      return { times: keys.map(({ tick }) => tick / 97), values: keys.map(({ value }) => value), keys, after };
    });
}

const vectorCurve = (min, max) =>
  fc.option(
    triple(curve(min, max)).map(([x, y, z]) => ({ x, y, z })),
    { nil: undefined, freq: 3 },
  );
const limb = fc.record({
  translation: triple(between(-50, 50)),
  pivot: triple(between(-10, 10)),
  order: fc.integer({ min: 0, max: 5 }),
  moves: vectorCurve(-60, 60),
  turns: vectorCurve(-200, 200),
  grows: vectorCurve(0.7, 1.3),
});

function arm(limbs, inheritance, smile) {
  const fbx = new Fbx();
  const clip = fbx.clip("random", { stop: 2 });
  const bones = [];
  for (const [i, { translation, pivot, order, moves, turns, grows }] of limbs.entries()) {
    const properties = { RotationPivot: pivot, RotationOrder: order, RotationActive: true, InheritType: inheritance };
    const bone = fbx.joint(`bone${i}`, { parent: bones.at(-1), translation, properties });
    for (const [name, value] of Object.entries({ Translation: moves, Rotation: turns, Scaling: grows })) {
      if (value) clip.animate(bone, `Lcl ${name}`, value);
    }
    bones.push(bone);
  }
  fbx.mesh("tool", { ...BIG_QUAD, parent: bones.at(-1), properties: { GeometricTranslation: [30, 0, 0] } });
  const skin = fbx.mesh("skin", BIG_QUAD);
  fbx.skin(
    skin,
    bones.map((bone, i) => ({ bone, points: [0, 1, 2, 3], weights: [1, i + 1, 1 / (i + 1), 2] })),
  );
  const shapes = [40, 100].map((fullPercent) => ({ points: [2], offsets: [fullPercent, 30, 0], fullPercent }));
  clip.animate(fbx.morph(skin, "smile", shapes), "DeformPercent", smile);
  return fbx;
}

test("no point of a random arm strays further than the tolerance, at any time", async () => {
  const options = fc.record({ tolerance: fc.constantFrom(3e-4, 1e-3, 1e-2), compress: fc.boolean() });
  const parts = [
    fc.array(limb, { minLength: 1, maxLength: 4 }),
    fc.integer({ min: 0, max: 2 }),
    curve(0, 100),
    options,
  ];
  const property = fc.asyncProperty(...parts, async (limbs, inheritance, smile, options) => {
    const scene = await load(arm(limbs, inheritance, smile).binary());
    const { bytes, warnings } = await toGLB(scene, options);
    assert.deepEqual(warnings, []);
    const stray = await worstStray(bytes, scene, 0, oddTimes(2, 300));
    assert.ok(stray <= options.tolerance, `strays ${stray}`);
    scene.dispose();
  });
  await fc.assert(property, { seed: 17, numRuns: Number(process.env.RUNS ?? 40), endOnFailure: true });
});

test("the default tolerance is 1 mm, or 1/2000 of a smaller scene, and a looser one takes fewer keys", async (t) => {
  for (const [centimetres, tolerance] of [
    [500, 1e-3],
    [4, 2e-5],
  ]) {
    const fbx = new Fbx();
    const box = fbx.mesh("box", { ...QUAD, points: QUAD.points.map((value) => value * centimetres) });
    const x = { times: [0, 1], values: [0, centimetres], flags: KEY.user, data: [0, 0] };
    fbx.clip("ease").animate(box, "Lcl Translation", { x });
    const scene = await open(t, fbx);
    const stray = await worstStray((await toGLB(scene)).bytes, scene, 0, oddTimes(1, 500));
    assert.ok(stray <= tolerance && stray > tolerance / 5, `strays ${stray}`);
    const counts = [undefined, tolerance * 100].map(
      async (each) => (await channelsOf(scene, { tolerance: each }))["box.translation"].times.length,
    );
    const [fine, coarse] = await Promise.all(counts);
    assert.ok(coarse * 4 < fine, `${coarse} and ${fine} keys`);
  }
});

test("steps stay steps, a line keeps its ends, a pause stays still, and still channels get no keys", async (t) => {
  const fbx = new Fbx();
  const frames = Array.from({ length: 61 }, (_, frame) => frame / 30);
  const baked = (valueAt) => ({ times: frames, values: frames.map(valueAt) });
  fbx
    .clip("all", { stop: 2 })
    .animate(fbx.node("steps"), "Lcl Translation", {
      x: { times: [0, 0.5, 1.25], values: [0, 100, 50], flags: KEY.step },
    })
    .animate(fbx.node("line"), "Lcl Translation", { x: baked((time) => 150 * time) })
    .animate(fbx.node("pause"), "Lcl Translation", { x: baked((time) => 100 * Math.max(0, time - 1) ** 3) })
    .animate(fbx.node("still", { translation: [5, 0, 0] }), "Lcl Translation", { x: baked(() => 5) })
    .animate(fbx.node("elsewhere"), "Lcl Translation", { x: baked(() => 25) });
  const { "pause.translation": pause, ...others } = await channelsOf(await open(t, fbx));
  assert.deepEqual(others, {
    "steps.translation": { interpolation: "STEP", times: [0, 0.5, 1.25], values: [0, 0, 0, 1, 0, 0, 0.5, 0, 0] },
    "line.translation": { interpolation: "LINEAR", times: [0, 2], values: [0, 0, 0, 3, 0, 0] },
    "elsewhere.translation": { interpolation: "STEP", times: [0], values: [0.25, 0, 0] },
  });
  assert.ok(pause.times[1] >= 1 && pause.values[3] < 1e-6, `the second key is ${pause.values[3]} at ${pause.times[1]}`);
});

test("a jump within a moving curve shows from its own time on", async (t) => {
  const fbx = new Fbx();
  const keys = [KEY.linear, KEY.step, KEY.linear, KEY.linear].map((flags) => ({ flags }));
  fbx
    .clip("jump")
    .animate(fbx.node("a"), "Lcl Translation", { x: { times: [0, 0.2, 1 / 3, 1], values: [0, 20, 500, 700], keys } });
  const player = await play((await toGLB(await open(t, fbx))).bytes);
  assert.ok(Math.abs(player.seek(0, 1 / 3 - 1e-5).position(0)[0] - 0.2) < 1e-6);
  assert.ok(Math.abs(player.seek(0, 1 / 3).position(0)[0] - 5) < 1e-6);
});

test("a spin of whole turns between frames gets enough keys", async (t) => {
  for (const turns of [30, 90, 300]) {
    const fbx = new Fbx();
    const hub = fbx.node("hub");
    fbx.node("tip", { parent: hub, translation: [100, 0, 0] });
    fbx.clip("spin").animate(hub, "Lcl Rotation", { z: { times: [0, 1], values: [0, 360 * turns] } });
    const player = await play((await toGLB(await open(t, fbx))).bytes);
    for (const time of oddTimes(1, 50)) {
      const [x, y] = player.seek(0, time).position(1);
      const angle = 2 * Math.PI * turns * time;
      assert.ok(Math.hypot(x - Math.cos(angle), y - Math.sin(angle)) < 5e-4, `${turns} turns, at ${time}`);
    }
  }
});

test("quaternion keys of each kind are fitted", async (t) => {
  const turn = (angle) => [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
  const slope = [0.5, 0, -1, 0];
  const tracks = {
    step: [...turn(0), ...turn(2)],
    linear: [...turn(0), ...turn(3)],
    cubic: [...slope, ...turn(0), ...slope, ...slope, ...turn(2), ...slope],
  };
  const scene = await createScene({
    nodes: [{ name: "hub" }, { name: "tip", parent: 0, translation: [2, 0, 0] }],
    clips: Object.entries(tracks).map(([interpolation, values]) => ({
      name: interpolation,
      duration: 1,
      tracks: [{ node: 0, property: "rotation", times: [0.1, 0.8], values, interpolation }],
    })),
  });
  t.after(() => scene.dispose());
  const { bytes } = await toGLB(scene);
  for (const index of [0, 1, 2])
    assert.ok((await worstStray(bytes, scene, index, oddTimes(1, 200), { index })) <= 1e-3);
});

test("bound, in-place, trimmed and renamed clips are written, and a range starts at 0", async (t) => {
  const figure = (length) => {
    const fbx = new Fbx();
    const hips = fbx.joint("hips", { translation: [0, 100, 0] });
    const leg = fbx.joint("leg", { parent: hips });
    fbx.joint("foot", { parent: leg, translation: [0, -length, 0] });
    return { fbx, hips, leg };
  };
  const { fbx, hips, leg } = figure(90);
  const wave = (size) => ({ times: [0, 0.7, 1.3, 2], values: [0, size, -size, 2 * size], flags: KEY.auto });
  fbx
    .clip("walk", { stop: 2 })
    .animate(hips, "Lcl Translation", { y: wave(5), z: wave(80) })
    .animate(leg, "Lcl Rotation", { x: wave(40) });
  const scene = await open(t, figure(70).fbx);
  const bound = scene.bindClip((await open(t, fbx)).clips[0]);
  const clips = [bound, scene.inPlace(bound), scene.trim(bound, 0.3, 1.9)];
  const { bytes } = await toGLB(scene, {
    clips: [clips[0], { clip: clips[1], name: "on the spot" }, clips[2]],
    from: 0.25,
    to: 1.5,
  });
  await assertValid(bytes);
  const { animations } = (await play(bytes)).gltf;
  assert.deepEqual(
    animations.slice(0, 2).map(({ name, duration }) => [name, duration]),
    [
      ["walk", 1.25],
      ["on the spot", 1.25],
    ],
  );
  for (const [index, clip] of clips.entries()) {
    assert.ok(
      (await worstStray(bytes, scene, clip, oddTimes(1.25, 100), { index, from: 0.25 })) <= 3.5e-4,
      `clip ${index}`,
    );
  }
});

test("a range does not lengthen a clip that ends before it does", async (t) => {
  const rise = (end) => ({
    tracks: [{ node: 0, property: "translation", times: [0, end], values: [0, 0, 0, 0, 1, 0] }],
  });
  const scene = await createScene({ nodes: [{ name: "lift" }], clips: [rise(1), rise(4)] });
  t.after(() => scene.dispose());
  const { animations } = (await play((await toGLB(scene, { from: 0.5, to: 2 })).bytes)).gltf;
  assert.deepEqual(
    animations.map(({ duration }) => duration),
    [0.5, 1.5],
  );
  await assert.rejects(toGLB(scene, { signal: 1 }), { name: "TypeError", message: /^signal/ });
});

test("a user property that changes gets a warning, and one that is only keyed does not", async (t) => {
  const fbx = new Fbx();
  const clip = fbx.clip("run");
  for (const [name, last] of Object.entries({ motor: 9, brake: 2 }))
    clip.animate(fbx.node(name, { user: { speed: 2 } }), "speed", { times: [0, 1], values: [2, last] });
  const { warnings } = await toGLB(await open(t, fbx));
  assert.deepEqual(
    warnings.map(({ code, names }) => [code, names]),
    [["GLTF_ANIMATION_DROPPED", ["motor"]]],
  );
});

test("a retargeted clip is written", async (t) => {
  const bytes = readFileSync(new URL("../../../examples/assets/character.fbx", import.meta.url));
  const [scene, other] = [await load(bytes), await load(bytes)];
  t.after(() => [scene, other].map((each) => each.dispose()));
  const clip = scene.retarget(other.findClip("WalkForward"));
  const written = await toGLB(scene, { clips: [clip], tolerance: 1e-3 });
  assert.ok((await worstStray(written.bytes, scene, clip, oddTimes(clip.duration, 200), { probes: 0 })) <= 1e-3);
});

test("a chain of thousands of nodes below an uneven scale gets one curve", async (t) => {
  const nodes = Array.from({ length: 3000 }, (_, i) => ({
    name: `link${i}`,
    parent: i - 1,
    translation: [0, 0.001, 0],
    scale: [i === 0 ? 2 : 1, 1, 1],
  }));
  const scene = await createScene({
    nodes,
    clips: [{ tracks: [{ node: 0, property: "translation", times: [0, 500], values: [0, 0, 0, 1, 1, 1] }] }],
  });
  t.after(() => scene.dispose());
  assert.deepEqual(await channelsOf(scene), {
    "link0.translation": { interpolation: "LINEAR", times: [0, 500], values: [0, 0, 0, 1, 1, 1] },
  });
});

test("a tolerance that 32 bits cannot hold gets a warning, and ends", async (t) => {
  const fbx = new Fbx();
  fbx.clip("far").animate(fbx.node("ship"), "Lcl Translation", {
    x: { times: [0, 1], values: [1e7, 2e7], flags: KEY.user, data: [0, 0] },
  });
  const { warnings } = await toGLB(await open(t, fbx), { tolerance: 1e-9 });
  assert.deepEqual(
    warnings.map(({ code, names }) => [code, names]),
    [["GLTF_TOLERANCE_EXCEEDED", ["ship"]]],
  );
});
