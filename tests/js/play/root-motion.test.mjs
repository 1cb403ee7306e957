// inPlace() with keepSway and turning, and the animator's root motion.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, line, open } from "../support/core.mjs";
import { Fbx } from "../support/fbx-writer.mjs";
import { about, aboutY, assertRotation, describe, moves, product, radians, turned, turns } from "../support/rigs.mjs";

const STEPS = 24;
const sampled = (valueAt) => Array.from({ length: STEPS + 1 }, (_, i) => valueAt(i / STEPS));
const plus = (a, b) => a.map((value, axis) => value + b[axis]);
const sway = (share) => 0.1 * Math.sin(2 * Math.PI * share);

test("the default removes the sway, and keepSway only the steady travel", async (t) => {
  const scene = await describe(t, [{}], {
    walk: [
      moves(
        0,
        sampled((s) => [sway(s), 1 + s, 4 * s + sway(s)]),
        { seconds: 2 },
      ),
    ],
  });
  const positionAt = (clip, time) => scene.createPose().sample(clip, time).worldPosition(0);
  assertNear(positionAt(scene.inPlace(0), 0.5), [0, 1.25, 0]);
  const steady = scene.inPlace(0, { keepSway: true });
  assertNear([...positionAt(steady, 0.5), ...steady.travel(0.5), steady.turn(0.5)], [0.1, 1.25, 0.1, 0, 0, 1, 0]);
  assertNear([...positionAt(steady, 5), ...steady.travel(5)], [0, 2, 0, 0, 0, 4]);
  assertNear(positionAt(scene.inPlace(0, { keepSway: true, vertical: true }), 1.5), [-0.1, 1, -0.1]);
});

/** Hips that start at (2, 1, 0) facing +Z, and walk on a circle of radius 5 to their left while they wag. */
function circler(t, degrees, parent = {}) {
  const place = (s) => plus([7, 1, 0], turned(aboutY(degrees * s), [-5 + sway(s), 0, 0]));
  const lean = (s) => product(aboutY(degrees * s + 100 * sway(s)), about([1, 0, 0], 20));
  const nodes = [parent, { parent: 0 }, { parent: 1, translation: [0.3, 0.5, 0.7] }];
  return describe(t, nodes, { c: [moves(1, sampled(place)), turns(1, sampled(lean))] });
}

test("turning takes the heading out, and turn() counts whole turns", async (t) => {
  const scene = await circler(t, 450);
  const clip = scene.inPlace(0, { turning: true });
  const pose = scene.createPose().sample(clip, 0.75);
  assertNear(pose.worldPosition(1), [2, 1, 0]);
  assertRotation(pose.worldRotation(1), about([1, 0, 0], 20));
  assertNear([clip.turn(0.25), clip.turn(1)], [radians(122.5), radians(450)]);
});

test("with both options a steady arc goes, and the sway and the wag stay", async (t) => {
  const scene = await circler(t, 200);
  const clip = scene.inPlace(0, { turning: true, keepSway: true });
  const pose = scene.createPose().sample(clip, 0.25);
  assertNear([...pose.worldPosition(1), clip.turn(0.25)], [2.1, 1, 0, radians(50)]);
  assertRotation(pose.worldRotation(1), product(aboutY(10), about([1, 0, 0], 20)));
});

test("turning the held figure and moving it gives the clip back, under any parent", async (t) => {
  const parents = [
    {},
    { scale: [-2, 2, 2], translation: [1, 2, 3] },
    { rotation: about([1, 0, 1], 30), scale: [0.5, 0.5, 0.5] },
  ];
  for (const parent of parents) {
    const scene = await circler(t, 360, parent);
    const pose = scene.createPose();
    for (const options of [{ turning: true }, { keepSway: true }, { turning: true, keepSway: true, vertical: true }]) {
      const clip = scene.inPlace(0, options);
      for (const time of [0.9, 0.3]) {
        const held = pose.sample(clip, time).worldPosition(2);
        const restored = plus(turned(aboutY((clip.turn(time) * 180) / Math.PI), held), clip.travel(time));
        assertNear(restored, pose.sample(0, time).worldPosition(2), 3e-5, JSON.stringify([parent, options]));
      }
    }
  }
});

test("a clip that only turns on the spot has a root too", async (t) => {
  const scene = await describe(t, [{}, { parent: 0 }], { c: [turns(1, [aboutY(0), aboutY(90)])] });
  const clip = scene.inPlace(0, { turning: true });
  assertNear([clip.node, clip.turn(1)], [1, Math.PI / 2]);
  assert.throws(() => scene.inPlace(0, { keepSway: 1 }), /keepSway/);
});

test("the animator's steps add up to the clip's path, over laps, in any size and backwards", async (t) => {
  const scene = await circler(t, 60);
  for (const options of [{ turning: true }, { turning: true, keepSway: true }]) {
    const clip = scene.inPlace(0, options);
    for (const [speed, steps] of [
      [1, [0.3, 0.7, 0.25, 3.25]],
      [1, [10.5]],
      [-1, [0.5, 2]],
    ]) {
      const animator = scene.createAnimator();
      animator.play(clip, { speed });
      let [place, degrees] = [[0, 0, 0], 0];
      for (const seconds of steps) {
        animator.update(seconds);
        place = plus(place, turned(aboutY(degrees), animator.travel));
        degrees += (animator.turn * 180) / Math.PI;
      }
      const wanted = 60 * speed * steps.reduce((sum, seconds) => sum + seconds);
      assertNear(degrees, wanted, 1e-3);
      assertNear(
        plus(place, turned(aboutY(degrees), animator.pose.worldPosition(1))),
        plus([7, 1, 0], turned(aboutY(wanted), [-5, 0, 0])),
        1e-4,
      );
    }
  }
});

test("root motion follows the weights of a fade and of a blend", async (t) => {
  const ahead = (metres, seconds) => [
    moves(
      0,
      [
        [0, 0, 0],
        [0, 0, metres],
      ],
      { seconds },
    ),
  ];
  const scene = await describe(t, [{}], { walk: ahead(2, 2), run: ahead(5, 1) });
  const [walk, run] = [scene.inPlace("walk"), scene.inPlace("run")];
  const animator = scene.createAnimator();
  animator.play(walk);
  animator.play(run, { fade: 0.5 });
  animator.update(0.5);
  assertNear(animator.travel, [0, 0, 0.5 * 3]);
  animator.blend([
    { clip: walk, at: 0 },
    { clip: run, at: 1 },
  ]).parameter = 0.5;
  animator.update(3);
  assertNear(animator.travel, [0, 0, 2 * 3.5]);
});

test("a clip that is held in place keeps the file's own angles", async (t) => {
  const fbx = new Fbx();
  const hips = fbx.joint("hips");
  fbx
    .clip("c")
    .animate(hips, "Lcl Translation", { z: line(0, 100) })
    .animate(hips, "Lcl Rotation", { z: line(0, 600) });
  const scene = await open(t, fbx);
  assertNear(scene.createPose().sample(scene.inPlace(0), 0.5).node(0).euler, [0, 0, radians(300)]);
});
