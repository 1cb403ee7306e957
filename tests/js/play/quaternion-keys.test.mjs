import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { Quaternion } from "three";
import { assertNear, item, open } from "../support/core.mjs";
import { Fbx } from "../support/fbx-writer.mjs";
import { about, aboutZ, assertRotation, describe, turns } from "../support/rigs.mjs";

const negated = (q) => q.map((value) => -value);

test("spherical keys turn at an even rate, the short way, whatever their signs and lengths", async (t) => {
  const values = [aboutZ(10), negated(aboutZ(170)), aboutZ(-170).map((value) => value * 3)];
  const pose = (await describe(t, [{}], { c: [turns(0, values, { seconds: 2 })] })).createPose();
  for (const [time, degrees] of [
    [-1, 10],
    [0.25, 50],
    [0.9, 154],
    [1.25, 175],
    [1.75, 185],
    [5, 190],
  ])
    assertRotation(pose.sample(0, time).rotations, aboutZ(degrees), 1e-6, `at ${time}`);
});

test("stepped, spherical, cubic, constant and resting rotations share a group", async (t) => {
  const zero = [0, 0, 0, 0];
  const cubic = [
    [zero, [0, 0, 0, 1], [0, 0, 1, 0]],
    [[0, 0, -2, 0], [0, 0, 1, 0], zero],
  ];
  const tracks = [
    turns(0, [aboutZ(0), aboutZ(40), aboutZ(80)], { seconds: 2, interpolation: "step" }),
    turns(1, [aboutZ(0), aboutZ(90)], { seconds: 1.5 }),
    turns(2, cubic, { seconds: 2, interpolation: "cubic" }),
    turns(4, [aboutZ(20)]),
    turns(5, [aboutZ(0), aboutZ(-60)], { seconds: 2 }),
  ];
  const scene = await describe(t, [{}, {}, {}, { rotation: aboutZ(33) }, {}, {}], { c: tracks });
  const pose = scene.createPose();
  // Half way, a Hermite spline is the mean of its ends plus an eighth of its length times the tangents' difference.
  const z = 0.5 + (2 / 8) * (1 + 2);
  const wanted = [
    aboutZ(40),
    aboutZ(60),
    [0, 0, z, 0.5].map((value) => value / Math.hypot(z, 0.5)),
    aboutZ(33),
    aboutZ(20),
    aboutZ(-30),
  ];
  for (const before of [0.3, 1, 7]) {
    pose.sample(0, before).sample(0, 1);
    for (const [node, rotation] of wanted.entries())
      assertRotation(item(pose.rotations, node, 4), rotation, 1e-6, `node ${node}`);
  }
  assertRotation(item(pose.sample(0, 0.999).rotations, 0, 4), aboutZ(0));
  assert.equal(scene.clips[0].tracks[1].values.length, 8);
});

test("random spherical curves with times of their own agree with Three.js's slerp", async (t) => {
  const component = fc.integer({ min: 1, max: 9 });
  const rotation = fc.tuple(
    fc.tuple(component, fc.integer({ min: -9, max: 9 }), component),
    fc.integer({ min: -85, max: 85 }),
  );
  const curve = fc.tuple(fc.array(rotation, { minLength: 2, maxLength: 6 }), fc.integer({ min: 1, max: 7 }));
  const property = fc.asyncProperty(
    fc.array(curve, { minLength: 1, maxLength: 9 }),
    fc.integer({ min: 0, max: 999 }),
    async (curves, tick) => {
      const tracks = curves.map(([values, seconds], node) =>
        turns(
          node,
          values.map((value) => about(...value)),
          { seconds },
        ),
      );
      const pose = (
        await describe(
          t,
          curves.map(() => ({})),
          { c: tracks },
        )
      )
        .createPose()
        .sample(0, tick / 1000);
      for (const [node, [values, seconds]] of curves.entries()) {
        const place = (tick / 1000 / seconds) * (values.length - 1);
        const [from, to] = [0, 1].map((k) => new Quaternion(...about(...values[Math.floor(place) + k])));
        assertRotation(item(pose.rotations, node, 4), from.slerp(to, place % 1).toArray(), 3e-6);
      }
    },
  );
  await fc.assert(property, { seed: 13, numRuns: 60 });
});

test("a special inherit mode begins to matter once a scale is uneven, and leaves no trace", async (t) => {
  const fbx = new Fbx();
  const parent = fbx.joint("parent");
  fbx.joint("own axes", { parent, rotation: [0, 0, 90], properties: { InheritType: 0 } });
  fbx.joint("skips", { parent: fbx.joint("other"), translation: [1, 0, 0], properties: { InheritType: 2 } });
  fbx.clip("c").animate(parent, "Lcl Scaling", { x: { times: [0, 1, 2], values: [1, 1, 3] }, y: 1, z: 1 });
  const scene = await open(t, fbx, { space: "source" });
  const pose = scene.createPose().sample(0, 0.5);
  const before = pose.worldMatrices.slice();
  assertNear(item(pose.sample(0, 2).worldMatrices, 1, 16).slice(0, 7), [0, 3, 0, 0, -1, 0, 0]);
  assert.deepEqual(pose.sample(0, 0.5).worldMatrices, before);
  pose.scales.set([2, 2, 2], scene.nodes.indexOf("other") * 3);
  assertNear(
    item(pose.update().worldMatrices, scene.nodes.indexOf("skips"), 16),
    [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1],
  );
});
