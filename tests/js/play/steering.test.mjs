// pose.reach(), pose.aim(), and one node's world position and rotation.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { animateFox, SPEEDS } from "../../../examples/game/fox.js";
import { assertNear, characterBytes, item, open, snapshot } from "../support/core.mjs";
import { Fbx } from "../support/fbx-writer.mjs";
import { about, aboutY, aboutZ, assertRotation, describe, distance, product, turned, turns } from "../support/rigs.mjs";

/** Bones of 3 and 4 along +X, under a body. */
function arm(t, { body, shoulder, elbow } = {}, clips = {}) {
  const nodes = [
    { name: "body", ...body },
    { name: "shoulder", parent: 0, ...shoulder },
    { name: "elbow", parent: 1, translation: [3, 0, 0], ...elbow },
    { name: "hand", parent: 2, translation: [4, 0, 0] },
    { name: "finger", parent: 3, translation: [1, 0, 0] },
    { name: "other", parent: 0, translation: [0, 1, 0] },
  ];
  return describe(t, nodes, clips);
}

const BODIES = {
  turned: { translation: [1, 2, 3], rotation: about([1, 2, 3], 70) },
  scaled: { scale: [0.01, 0.01, 0.01], rotation: aboutY(30) },
  mirrored: { scale: [-2, 2, 2], rotation: aboutZ(40) },
  stretched: { scale: [1, 3, -0.5], rotation: about([1, 1, 0], 25) },
};
const inWorld = ({ translation = [0, 0, 0], rotation, scale = [1, 1, 1] }, point) =>
  turned(
    rotation,
    point.map((value, axis) => value * scale[axis]),
  ).map((value, axis) => value + translation[axis]);

test("reach() makes a 3-4-5 triangle on the pole's side, from a straight or a bent limb", async (t) => {
  for (const elbow of [{}, { rotation: aboutZ(50) }, { rotation: aboutY(-120) }]) {
    const pose = (await arm(t, { elbow })).createPose();
    for (const [pole, wanted] of [
      [
        [2, 0, 9],
        [1.8, 0, 2.4],
      ],
      [
        [0, -1, 0],
        [1.8, -2.4, 0],
      ],
    ]) {
      pose.reset().reach("hand", [5, 0, 0], { pole });
      assertNear([...pose.worldPosition("elbow"), ...pose.worldPosition("hand")], [...wanted, 5, 0, 0]);
      assertNear(distance(pose.worldPosition("finger"), pose.worldPosition("elbow")), 5);
    }
  }
});

test("without a pole a bent limb keeps its plane, and a straight one still arrives", async (t) => {
  const bent = (await arm(t, { elbow: { rotation: aboutZ(30) } })).createPose().reach("hand", [5, 0, 0]);
  assertNear(bent.worldPosition("elbow"), [1.8, -2.4, 0]);
  const straight = (await arm(t)).createPose();
  for (const target of [
    [5, 0, 0],
    [-5, 0, 0],
    [0, 3, 4],
  ])
    assertNear(straight.reset().reach("hand", target).worldPosition("hand"), target);
});

test("out of reach the limb points at the target, stretched or folded", async (t) => {
  const pose = (await arm(t, { elbow: { rotation: aboutZ(30) } })).createPose();
  assertNear(pose.reach("hand", [0, 60, 80], { pole: [1, 0, 0] }).worldPosition("hand"), [0, 4.2, 5.6]);
  assertNear(pose.reset().reach("hand", [0, 0.5, 0]).worldPosition("hand"), [0, 1, 0]);
  assertNear(
    Math.hypot(
      ...pose
        .reset()
        .reach("hand", [0, 0, 0], { pole: [0, 0, 0] })
        .worldPosition("hand"),
    ),
    1,
  );
});

test("reach() is exact under turned, scaled, mirrored and stretched parents", async (t) => {
  for (const [name, body] of Object.entries(BODIES)) {
    const pose = (await arm(t, { body, elbow: { rotation: aboutY(20) } })).createPose();
    pose.reach("hand", inWorld(body, [0, 5, 0]), { pole: inWorld(body, [0, 0, 7]) });
    assertNear(pose.worldPosition("hand"), inWorld(body, [0, 5, 0]), 2e-5, name);
    assertNear(pose.worldPosition("elbow"), inWorld(body, [0, 1.8, 2.4]), 2e-5, name);
  }
});

test("reach() meets random targets, also with mirrored and stretched joints", async (t) => {
  const scales = [
    [1, 1, 1],
    [-1, 1, 1],
    [1, 1.2, 0.9],
  ];
  const poses = await Promise.all(
    scales.map(async (scale) =>
      (
        await arm(t, { body: BODIES.turned, shoulder: { scale }, elbow: { rotation: about([0, 1, 2], 40) } })
      ).createPose(),
    ),
  );
  const direction = fc.tuple(
    fc.integer({ min: -9, max: 9 }),
    fc.integer({ min: 1, max: 9 }),
    fc.integer({ min: -9, max: 9 }),
  );
  const property = fc.property(
    fc.nat(2),
    direction,
    fc.integer({ min: 15, max: 69 }),
    fc.option(direction, { nil: undefined }),
    (which, to, tenths, pole) => {
      const target = inWorld(
        BODIES.turned,
        to.map((value) => (value * tenths) / 10 / Math.hypot(...to)),
      );
      assertNear(poses[which].reset().reach("hand", target, { pole }).worldPosition("hand"), target, 1e-4);
    },
  );
  fc.assert(property, { seed: 15, numRuns: 300 });
});

test("a weight makes that share of each joint's turn", async (t) => {
  const scene = await arm(t, { elbow: { rotation: aboutZ(30) } });
  const pose = scene.createPose().reach("hand", [0, 5, 0], { weight: 0.5 });
  assertRotation(item(pose.rotations, 2, 4), aboutZ(60));
  assertRotation(item(pose.rotations, 1, 4), aboutZ((Math.atan2(3, 4) * 90) / Math.PI));
  assert.deepEqual(snapshot(pose.reset().reach("hand", [0, 5, 0], { weight: 0 })), snapshot(scene.createPose()));
});

test("aim() turns the shortest way, within its limit and by its weight", async (t) => {
  const pose = (await arm(t, { shoulder: { rotation: about([1, 0, 0], 25) } })).createPose();
  const rotationAfter = (target, options) =>
    item(pose.reset().aim("shoulder", target, { axis: [2, 0, 0], ...options }).rotations, 1, 4);
  const roll = about([1, 0, 0], 25);
  assertRotation(rotationAfter([0, 7, 0]), product(aboutZ(90), roll));
  assertRotation(rotationAfter([0, 7, 0], { maxAngle: Math.PI / 3, weight: 0.5 }), product(aboutZ(30), roll));
  assertRotation(rotationAfter([0, 0, 0]), roll);
  assertNear(
    pose
      .reset()
      .aim("shoulder", [-9, 0, 0], { axis: [1, 0, 0] })
      .worldPosition("hand"),
    [-7, 0, 0],
  );
});

test("aim() and the world setters are exact under any parent, and for a mirrored node", async (t) => {
  for (const [name, body] of Object.entries(BODIES)) {
    for (const scale of [
      [1, 1, 1],
      [1, -1, 1],
    ]) {
      const pose = (await arm(t, { body, shoulder: { scale, rotation: aboutY(15) } })).createPose();
      pose.aim("shoulder", inWorld(body, [0, 30, 40]), { axis: [1, 0, 0] });
      assertNear(pose.worldPosition("hand"), inWorld(body, [0, 4.2, 5.6]), 2e-5, name);
      assertNear(pose.setWorldPosition("elbow", [1, 1, 1]).worldPosition("elbow"), [1, 1, 1], 2e-5, name);
      // Under a stretch a world matrix has shear, and so no one rotation.
      if (name === "stretched") continue;
      const rotation = about([3, 1, 2], 100);
      assertRotation(pose.setWorldRotation("shoulder", rotation).worldRotation("shoulder"), rotation, 1e-6, name);
      const y = item(pose.worldMatrices, 1, 16).slice(4, 7);
      assertNear(
        y.map((value) => value / Math.hypot(...y)),
        turned(rotation, [0, 1, 0]),
        1e-6,
        name,
      );
    }
  }
});

test("a joint that does not inherit its parent's scale is steered exactly too", async (t) => {
  const fbx = new Fbx();
  const properties = { InheritType: 2 };
  const shoulder = fbx.joint("shoulder", { parent: fbx.joint("body", { scale: [1, 3, 2] }), properties });
  const elbow = fbx.joint("elbow", { parent: shoulder, translation: [3, 0, 0], properties });
  fbx.joint("hand", { parent: elbow, translation: [4, 0, 0], properties });
  const pose = (await open(t, fbx, { space: "source" })).createPose().reach("hand", [0, 5, 0], { pole: [0, 0, 1] });
  assertNear([...pose.worldPosition("elbow"), ...pose.worldPosition("hand")], [0, 1.8, 2.4, 0, 5, 0]);
});

test("an edit touches only the nodes below it, keeps the host's own edits, and ends with the next sample", async (t) => {
  const scene = await arm(t, {}, { c: [turns(2, [aboutZ(0), aboutZ(90)])] });
  const pose = scene.createPose().sample(0, 0.5);
  // A matrix that is computed again loses this mark.
  const mark = (node) => pose.worldMatrices.fill(99, node * 16, node * 16 + 1);
  mark(4);
  mark(5);
  pose.aim("hand", [0, 9, 0], { axis: [1, 0, 0] });
  assert.deepEqual([pose.worldMatrices[64] === 99, pose.worldMatrices[80] === 99, pose.pristine], [false, true, false]);
  pose.translations[0] = 2;
  assertNear(pose.reach("hand", [2, 5, 0]).worldPosition("other"), [2, 1, 0]);
  assertNear(pose.worldPosition("hand"), [2, 5, 0]);
  for (const node of ["elbow", "shoulder"]) {
    pose.sample(0, 0.5).setWorldRotation(node, aboutY(20));
    assert.deepEqual(snapshot(pose.sample(0, 0.5)), snapshot(scene.createPose().sample(0, 0.5)));
  }
});

test("a parent that is scaled to nothing leaves its children as they are", async (t) => {
  const scene = await arm(t, { body: { scale: [0, 0, 0] } });
  const pose = scene
    .createPose()
    .reach("hand", [1, 1, 1])
    .aim("elbow", [1, 1, 1], { axis: [1, 0, 0] })
    .setWorldPosition("hand", [1, 1, 1]);
  assert.deepEqual(snapshot(pose), snapshot(scene.createPose()));
});

test("a wrong argument is named", async (t) => {
  const pose = (await arm(t)).createPose();
  const cases = [
    [() => pose.reach("shoulder", [0, 0, 0]), RangeError, /two nodes above.*"shoulder"/],
    [() => pose.reach("foot", [0, 0, 0]), RangeError, /"foot"/],
    [() => pose.reach("hand", [0, 0]), TypeError, /target must be 3 numbers/],
    [() => pose.reach("hand", [0, 0, 0], { pole: [0, Number.NaN, 0] }), RangeError, /pole\[1\]/],
    [() => pose.reach("hand", [0, 0, 0], { weight: 2 }), RangeError, /weight/],
    [() => pose.aim("hand", [0, 0, 0]), TypeError, /options/],
    [() => pose.aim("hand", [0, 0, 0], { axis: [0, 0, 0] }), RangeError, /axis/],
    [() => pose.aim("hand", [0, 0, 0], { axis: [1, 0, 0], maxAngle: -1 }), RangeError, /maxAngle/],
    [() => pose.setWorldPosition("hand", [1e39, 0, 0]), RangeError, /position\[0\]/],
    [() => pose.setWorldRotation("hand", [0, 0, 0, 0]), RangeError, /rotation/],
    [() => pose.worldPosition(6), RangeError, /node/],
  ];
  for (const [call, type, message] of cases)
    assert.throws(call, (error) => error instanceof type && message.test(error.message), String(call));
});

test("the game example's fox keeps its feet on a slope, waves as it walks, and looks where it is told", async (t) => {
  const scene = await open(t, characterBytes);
  const [level, sloped] = [animateFox(scene), animateFox(scene)];
  const slope = (x, z) => 0.4 * x - 0.2 * z;
  sloped.wave();
  let [flat, pose] = [];
  for (let frame = 0; frame < 10; frame++) {
    flat = level.update(0.1, SPEEDS.Walk, [0, 1, 9], () => 0);
    pose = sloped.update(0.1, SPEEDS.Walk, [9, 1, 9], slope);
    for (const foot of ["LeftFoot", "RightFoot"]) {
      const [x, y, z] = flat.worldPosition(foot);
      assertNear(pose.worldPosition(foot), [x, y + slope(x, z), z], 0.01);
    }
  }
  assert.ok(pose.worldPosition("RightHand")[1] > flat.worldPosition("RightHand")[1] + 0.2);
  assertNear(turned(pose.worldRotation("Head"), [0, 0, 1])[0], Math.sin((0.8 * Math.PI) / 4), 0.05);
});

test("reach() finds the bend of a limb whose upper joint is stretched", async (t) => {
  for (const scale of [
    [2, 1, 1],
    [0.5, 1, 1],
    [1, 3, 1],
  ]) {
    const pose = (await arm(t, { shoulder: { scale }, elbow: { rotation: aboutZ(20) } })).createPose();
    for (let degrees = 5; degrees < 180; degrees += 17) {
      const [x, y] = turned(aboutZ(degrees), [4, 0, 0]);
      const target = turned(aboutY(40), [(3 + x) * scale[0], y * scale[1], 0]);
      assertNear(pose.reset().reach("hand", target).worldPosition("hand"), target, 2e-5, `${scale} at ${degrees}`);
    }
  }
});
