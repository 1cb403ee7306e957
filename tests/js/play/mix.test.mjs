// pose.mix(), scene.trim() and crowd fades.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assertNear, characterBytes, item, line, open, readProjectFile, snapshot } from "../support/core.mjs";
import { Fbx } from "../support/fbx-writer.mjs";
import {
  about,
  aboutZ,
  assertRotation,
  describe,
  grows,
  keys,
  moves,
  product,
  TRIANGLE,
  turns,
} from "../support/rigs.mjs";

const layer = (clip, weight, more) => ({ clip, time: 0, weight, ...more });
const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));

/** Two nodes that rest at x = 10, and three clips that hold both somewhere else. */
function threeStills(t) {
  const still = (x, degrees, size) =>
    [0, 1].flatMap((node) => [moves(node, [[x, 0, 0]]), turns(node, [aboutZ(degrees)]), grows(node, [[size, 1, 1]])]);
  return describe(t, [{ translation: [10, 0, 0] }, { translation: [10, 0, 0] }], {
    a: still(1, 0, 2),
    b: still(2, 60, 4),
    c: still(6, 120, 8),
  });
}

test("three layers give their weighted mean, in any order and at any total above 1", async (t) => {
  const pose = (await threeStills(t)).createPose();
  const rotation = unit([0, 1, 2, 3].map((i) => aboutZ(0)[i] + 2 * aboutZ(60)[i] + 5 * aboutZ(120)[i]));
  for (const size of [1 / 8, 1, 1000]) {
    const layers = [layer("a", size), layer("b", 2 * size), layer("c", 5 * size)];
    for (const order of [layers, layers.toReversed()]) {
      pose.mix(order);
      assertNear([pose.translations[0], pose.scales[0], pose.worldMatrices[12]], [35 / 8, 50 / 8, 35 / 8]);
      assertRotation(item(pose.rotations, 0, 4), rotation);
    }
  }
});

test("any number of layers can be mixed", async (t) => {
  const layers = Array.from({ length: 30 }, (_, i) => layer("abc"[i % 3], 1));
  assertNear((await threeStills(t)).createPose().mix(layers).translations[0], 3);
});

test("below a total of 1 the rest pose fills in, and at 0 it is all there is", async (t) => {
  const scene = await threeStills(t);
  const pose = scene.createPose();
  assertNear(pose.mix([layer("a", 0.25), layer("b", 0.25)]).translations[0], 0.25 + 0.5 + 5);
  assertRotation(item(pose.mix([layer("c", 0.5)]).rotations, 0, 4), aboutZ(60));
  for (const layers of [[], [layer("a", 0), layer("b", 0)]])
    assert.deepEqual(snapshot(pose.mix(layers)), snapshot(scene.createPose()));
});

test("quaternions of opposite signs mix the short way, also far from the rest pose", async (t) => {
  const clips = {
    a: [turns(0, [aboutZ(170)])],
    b: [turns(0, [aboutZ(-170)])],
    c: [turns(0, [aboutZ(170).map((value) => -value)])],
  };
  const pose = (await describe(t, [{}], clips)).createPose();
  assertRotation(pose.mix([layer("a", 1), layer("b", 1)]).rotations, aboutZ(180));
  assertRotation(pose.mix([layer("a", 1), layer("c", 1)]).rotations, aboutZ(170));
});

test("masks weigh each node apart", async (t) => {
  const pose = (await threeStills(t)).createPose();
  const xs = (layers) => [pose.mix(layers).translations[0], pose.translations[3]];
  assertNear(xs([layer("a", 1), layer("c", 2, { mask: Float32Array.of(0, 2) })]), [1, 5]);
  assertNear(xs([layer("a", 1, { mask: Float32Array.of(0.5, 0) })]), [5.5, 10]);
  assertNear(xs([layer("c", 1, { mask: Float32Array.of(1, 0) }), layer("b", 0.5), layer("a", 0.25)]), [
    7.25 / 1.75,
    1 + 0.25 + 2.5,
  ]);
});

test("createMask() hands each weight down to the nodes below", async (t) => {
  const scene = await describe(
    t,
    ["hips", "spine", "neck", "head", "leg"].map((name, i) => ({ name, parent: i === 4 ? 0 : i - 1 })),
  );
  assert.deepEqual([...scene.createMask("spine")], [0, 1, 1, 1, 0]);
  assert.deepEqual([...scene.createMask({ hips: 0.5, neck: 0 })], [0.5, 0.5, 0, 0, 0.5]);
  assert.throws(() => scene.createMask({ tail: 1 }), /"tail"/);
  assert.throws(() => scene.createMask({ hips: 2 }), /weight of hips/);
});

test("an additive layer adds its change since time 0, in the node's own axes", async (t) => {
  const tilt = about([1, 0, 0], 90);
  const scene = await describe(t, [{}], {
    base: [moves(0, [[1, 0, 0]]), turns(0, [tilt]), grows(0, [[2, 2, 2]])],
    nod: [
      moves(0, [
        [5, 5, 0],
        [5, 9, 0],
      ]),
      turns(0, [aboutZ(30), aboutZ(110)]),
      grows(0, [
        [4, 0, 1],
        [12, 5, 1],
      ]),
    ],
  });
  const pose = scene.createPose();
  for (const weight of [0.25, 1, 2, -1]) {
    pose.mix([layer("nod", weight, { time: 1, additive: true }), layer("base", 1)]);
    assertNear([...pose.translations, ...pose.scales], [1, 4 * weight, 0, 2 * (1 + 2 * weight), 2, 2]);
    assertRotation(pose.rotations, product(tilt, aboutZ(80 * weight)));
  }
  const nod = layer("nod", 1, { time: 0.5, additive: true });
  assertRotation(pose.mix([nod, { ...nod, mask: Float32Array.of(0.5) }]).rotations, aboutZ(60));
});

test("morph weights mix, follow the mask of their node, and add", async (t) => {
  const meshes = [{ ...TRIANGLE, morphs: [{ weight: 0.1, shapes: [{ positionOffsets: new Float32Array(9) }] }] }];
  const weights = (...values) => [keys({ mesh: 0, property: "weights" }, values)];
  const pose = (await describe(t, [{}, { mesh: 0 }], { a: weights(0.2), b: weights(0.6, 1) }, { meshes })).createPose();
  const weightOf = (layers) => pose.mix(layers).morphWeights(1)[0];
  assertNear(weightOf([layer("a", 3), layer("b", 1)]), 0.3);
  assertNear(weightOf([layer("b", 1, { mask: Float32Array.of(1, 0.5) })]), 0.35);
  assertNear(weightOf([layer("a", 1), layer("b", 0.5, { time: 1, additive: true })]), 0.4);
  assertNear(pose.shapeWeights(1), [0.4]);
});

test("what cannot be mixed comes from each node's heaviest layer", async (t) => {
  const switched = [0, 1].map((node) => keys({ node, property: "visible" }, [0]));
  const clips = {
    a: [],
    b: [...switched, keys({ node: 1, property: "parent" }, [2]), keys({ light: 0, property: "intensity" }, [5])],
  };
  const scene = await describe(t, [{}, {}, { translation: [7, 0, 0] }], clips, { lights: [{ node: 2, intensity: 1 }] });
  const pose = scene.createPose();
  const stateOf = (layers) => [...pose.mix(layers).drawn, pose.worldMatrices[28], pose.lights()[0].intensity];
  assert.deepEqual(stateOf([layer("a", 0.4), layer("b", 0.6)]), [0, 0, 1, 7, 5]);
  assert.deepEqual(stateOf([layer("a", 0.6), layer("b", 0.4)]), [1, 1, 1, 0, 1]);
  assert.deepEqual(stateOf([layer("b", 0.4)]), [1, 1, 1, 0, 1]);
  assert.deepEqual(stateOf([layer("a", 1), layer("b", 2, { mask: Float32Array.of(0, 1, 0) })]), [1, 0, 1, 7, 1]);
});

async function foxClips(t) {
  const scene = await open(t, characterBytes);
  const motion = await open(t, readProjectFile("tests/fixtures/character-motion.fbx"));
  const bound = scene.bindClip(motion.clips[0]);
  const derived = [
    bound,
    scene.inPlace("WalkForward", { keepSway: true, turning: true }),
    scene.trim(bound, 0.2, 0.9),
    scene.trim(0, 0.1, 0.4),
  ];
  return { scene, clips: [...scene.clips, ...derived] };
}

test("a lone layer is what sample() gives, whatever lies beside it at weight 0", async (t) => {
  const { scene, clips } = await foxClips(t);
  const [mixed, sampled] = [scene.createPose(), scene.createPose()];
  for (const clip of clips) {
    mixed.mix([layer(0, 0), layer(clip, 2, { time: 0.3 }), layer(1, 0, { additive: true })]);
    assert.deepEqual(snapshot(mixed), snapshot(sampled.sample(clip, 0.3)));
  }
});

function arbitraryLayers(clips, nodeCount, seconds) {
  const share = fc.integer({ min: 0, max: 8 }).map((eighths) => eighths / 8);
  const mask = fc
    .array(share, { minLength: 5, maxLength: 5 })
    .map((five) => Float32Array.from({ length: nodeCount }, (_, node) => five[node % 5]));
  const time = fc.integer({ min: -10, max: 110 }).map((percent) => (percent * seconds) / 100);
  return fc.array(
    fc.record({
      clip: fc.constantFrom(...clips.keys()),
      time,
      weight: share,
      mask: fc.option(mask, { nil: undefined, freq: 2 }),
      additive: fc.boolean(),
    }),
    { maxLength: 4 },
  );
}

function assertPure(scene, clips, seconds, used, numRuns) {
  const withClips = (layers) => layers.map((each) => ({ ...each, clip: clips[each.clip] }));
  const node = scene.nodes.count - 1;
  const disturbances = [
    () => {},
    () => used.sample(0, seconds / 3),
    () => used.aim(node, [1, 2, 3], { axis: [0, 0, 1] }),
    () => used.setWorldPosition(0, [1, 2, 3]),
    () => used.translations.fill(5),
    () => used.scales.fill(2, 0, 2) && used.update(),
    () => used.blend(used, scene.createPose(), 0.3),
  ];
  const step = fc.tuple(arbitraryLayers(clips, scene.nodes.count, seconds), fc.nat(disturbances.length - 1));
  const property = fc.property(fc.array(step, { minLength: 2, maxLength: 4 }), (steps) => {
    for (const [layers, disturbance] of steps) {
      const fresh = scene.createPose().mix(withClips(layers));
      assert.deepEqual(
        [snapshot(used.mix(withClips(layers))), used.materialValues],
        [snapshot(fresh), fresh.materialValues],
      );
      fresh.dispose();
      disturbances[disturbance]();
    }
  });
  fc.assert(property, { seed: 15, numRuns });
}

test("mix() depends on its argument alone, bit for bit", async (t) => {
  const { scene, clips } = await foxClips(t);
  assertPure(scene, clips, 1.5, scene.createPose(), 150);
  const recording = await open(t, readProjectFile("examples/assets/warehouse.raw3d"));
  assertPure(recording, [recording.clips[0], recording.trim(0, 40, 80)], 90, recording.createPose(), 25);
});

test("a pose in another memory than its clips mixes to the same bits", async (t) => {
  const { scene, clips } = await foxClips(t);
  const home = scene.createPose().mix(clips.map((clip) => layer(clip, 1)));
  const poses = [home];
  while (poses.at(-1).worldMatrices.buffer === home.worldMatrices.buffer) poses.push(scene.createPose());
  // Fresh poses now find room beside the clips again.
  for (const pose of poses.slice(1, 40)) pose.dispose();
  assertPure(scene, clips, 1.5, poses.at(-1), 60);
});

test("pose.movable marks what a mix can change, and is one array for as long as that holds", async (t) => {
  const nodes = [{ name: "a" }, { name: "b", parent: 0 }, { name: "c" }, { name: "d" }];
  const scene = await describe(t, nodes, {
    own: [
      moves(0, [
        [0, 0, 0],
        [1, 0, 0],
      ]),
    ],
  });
  const bound = scene.bindClip((await describe(t, nodes, { other: [turns(2, [aboutZ(0), aboutZ(9)])] })).clips[0]);
  const pose = scene.createPose();
  const own = pose.sample(0, 0).movable;
  assert.deepEqual([...own], [1, 1, 0, 0]);
  assert.equal(pose.mix([layer(0, 0.5)]).movable, own);
  assert.deepEqual([...pose.mix([layer(0, 1), layer(bound, 1)]).movable], [1, 1, 1, 0]);
  assert.equal(pose.setWorldPosition("d", [1, 1, 1]).movable, undefined);
});

test("a wrong layer is named, and leaves the pose fit to mix", async (t) => {
  const scene = await threeStills(t);
  const pose = scene.createPose();
  const cases = [
    [undefined, TypeError, /layers must be an array/],
    [[null], TypeError, /layers\[0\] must be an object/],
    [[layer("a", 1), layer("b", -1)], RangeError, /layers\[1\]\.weight/],
    [[layer("a", 1e39)], RangeError, /layers\[0\]\.weight/],
    [[layer("a", "1")], TypeError, /layers\[0\]\.weight/],
    [[layer("a", 0.5), layer("a", 1, { time: Number.NaN })], RangeError, /layers\[1\]\.time/],
    [[layer("a", 1, { additive: 1 })], TypeError, /layers\[0\]\.additive/],
    [[layer("a", 1, { mask: new Float32Array(3) })], RangeError, /layers\[0\]\.mask must have 2/],
    [[layer("a", 1, { mask: Float32Array.of(1, -1) })], RangeError, /layers\[0\]\.mask\[1\]/],
    [[layer("a", 0.5), layer("z", 1)], RangeError, /"z"/],
    [[layer(undefined, 1)], TypeError, /clip/],
  ];
  for (const [layers, type, message] of cases)
    assert.throws(
      () => pose.mix(layers),
      (error) => error instanceof type && message.test(error.message),
      String(message),
    );
  assertNear(pose.mix([layer("a", 1), layer("b", 1)]).translations[0], 1.5);
});

test("trim() starts at its own 0, holds its ends, and works with every other tool", async (t) => {
  const nodes = [{ name: "n" }];
  const scene = await describe(t, nodes, {
    all: [
      moves(
        0,
        [
          [0, 0, 0],
          [100, 0, 0],
        ],
        { seconds: 10 },
      ),
    ],
  });
  const part = scene.trim("all", 2, 5);
  assert.deepEqual(
    [part.name, part.start, part.duration, part.keyRange, [...part.tracks[0].times]],
    ["all", 2, 3, [0, 3], [-2, 8]],
  );
  const xAt = (clip, time, of = scene) => of.createPose().sample(clip, time).translations[0];
  assertNear(
    [-1, 0, 1, 3, 9].map((time) => xAt(part, time)),
    [20, 20, 30, 50, 50],
  );
  assertNear(xAt(scene.trim(part, 1, 2), 0.5), 35);
  assertNear(
    scene.bake(part, { fps: 1, channels: ["translations"] }).translations,
    [20, 0, 0, 30, 0, 0, 40, 0, 0, 50, 0, 0],
  );
  assertNear(scene.createPose().mix([layer(part, 1, { time: 2, additive: true })]).translations[0], 20);
  const held = scene.inPlace(part);
  assertNear([xAt(held, 2), held.travel(9)[0], xAt(scene.trim(scene.inPlace("all"), 2, 5), 1)], [20, 30, 0]);
  const other = await describe(t, nodes);
  assertNear(xAt(other.bindClip(part), 1, other), 30);
  assertNear(xAt(scene.trim(scene.trim(0, 0.4, 0.7), 0, 0.3), 1), 7);
  assert.throws(() => scene.trim(0, 3, 2), /to must be at least 3/);
  assert.throws(() => scene.trim(0, Number.NaN, 2), /from/);
  assert.throws(() => scene.trim(part, 0, 4), /to must be from 0 to 3/);
});

test("a crowd's instances fade between two clips, for any joints and morphs", async (t) => {
  const meshes = [{ ...TRIANGLE, morphs: [{ shapes: [{ positionOffsets: new Float32Array(9) }] }] }];
  const clips = {
    a: [
      moves(0, [
        [0, 0, 0],
        [8, 0, 0],
      ]),
      keys({ mesh: 0, property: "weights" }, [0, 1]),
    ],
    b: [
      moves(0, [
        [0, 0, 0],
        [0, 4, 0],
      ]),
    ],
  };
  const scene = await describe(t, [{ mesh: 0 }], clips, { meshes });
  const joints = { nodes: [0], inverseBindMatrices: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1] };
  const crowd = scene.createCrowd({ joints, morphs: [0], count: 3 });
  crowd.times.fill(0.5);
  crowd.nextTimes.fill(1);
  crowd.nextClips.fill(1);
  crowd.fades.set([0, 0.25, 1]);
  crowd.sample();
  assertNear(
    [0, 1, 2].flatMap((i) => item(crowd.skinMatrices, i, 16).slice(12, 15)),
    [4, 0, 5, 3, 1, 5, 0, 4, 5],
  );
  assertNear(crowd.shapeWeights, [0.5, 0.375, 0]);
  crowd.nextClips[1] = 2;
  assert.throws(() => crowd.sample(), /nextClips\[1\]/);
  crowd.fades[0] = 2;
  assert.throws(() => crowd.sample(), /fades\[0\]/);
});

test("baking a few nodes or materials of a recording gives what the whole pose has", async (t) => {
  const scene = await open(t, readProjectFile("examples/assets/warehouse.raw3d"));
  const pose = scene.createPose();
  const times = [70.3, 2, 33.33, 33.34, 89];
  const { stride } = scene.materialLayout;
  const moving = [...scene.nodes.moving.keys()].filter((node) => scene.nodes.moving[node]);
  assert.ok(moving.length > 10 && scene.animatedMaterials.length > 0);
  for (const [i, node] of moving.entries()) {
    const row = i % scene.animatedMaterials.length;
    const channels = ["translations", "rotations", "materialValues", ...(i % 9 === 0 ? ["worldMatrices"] : [])];
    const baked = scene.bake(0, { times, nodes: [node], materialRows: [row], channels });
    for (const [frame, time] of times.entries()) {
      pose.sample(0, time);
      assert.deepEqual(item(baked.translations, frame, 3), item(pose.translations, node, 3));
      assert.deepEqual(item(baked.rotations, frame, 4), item(pose.rotations, node, 4));
      assert.deepEqual(item(baked.materialValues, frame, stride), item(pose.materialValues, row, stride));
      if (baked.worldMatrices)
        assert.deepEqual(item(baked.worldMatrices, frame, 16), item(pose.worldMatrices, node, 16));
    }
  }
});

test("the next mix undoes a move of a node that its clips only turn", async (t) => {
  const scene = await describe(t, [{ translation: [1, 0, 0] }], { a: [turns(0, [aboutZ(0), aboutZ(90)])] });
  const layers = [layer("a", 1), layer("a", 1, { time: 1 })];
  assertNear(scene.createPose().mix(layers).setWorldPosition(0, [5, 5, 5]).mix(layers).worldPosition(0), [1, 0, 0]);
});

test("a node that turns about a pivot moves in a mix too", async (t) => {
  const fbx = new Fbx();
  fbx
    .clip("c")
    .animate(fbx.node("door", { properties: { RotationPivot: [1, 0, 0] } }), "Lcl Rotation", { z: line(0, 180) });
  const pose = (await open(t, fbx, { space: "source" })).createPose();
  assertNear(pose.mix([layer(0, 1, { time: 1 }), layer(0, 1, { time: 1 })]).translations, [2, 0, 0]);
});
