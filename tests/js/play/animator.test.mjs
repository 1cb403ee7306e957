import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { assertNear } from "../support/core.mjs";
import { describe, moves } from "../support/rigs.mjs";

/** In each clip both nodes' x is the share of the clip that has passed, and their y tells the clip. */
async function animatorOf(t) {
  const clip = (y, seconds) =>
    [0, 1].map((node) =>
      moves(
        node,
        [
          [0, y, 0],
          [1, y, 0],
        ],
        { seconds },
      ),
    );
  const scene = await describe(t, [{ name: "legs" }, { name: "arms" }], {
    idle: clip(10, 4),
    walk: clip(20, 2),
    run: clip(40, 1),
  });
  const animator = scene.createAnimator();
  const after = (seconds) => [...animator.update(seconds).translations.subarray(0, 2)];
  const heights = (seconds) => [animator.update(seconds).translations[1], animator.pose.translations[4]];
  return { scene, animator, after, heights };
}

test("a clip loops, at any speed and backwards, or holds its end", async (t) => {
  const { animator, after } = await animatorOf(t);
  assertNear(after(1), [0, 0]);
  const walk = animator.play("walk");
  assertNear([after(0.5), after(2), after(1001)].flat(), [0.25, 20, 0.25, 20, 0.75, 20]);
  walk.speed = -2;
  assertNear([after(1)[0], walk.time], [0.75, 1.5]);
  const run = animator.play("run", { loop: false, speed: -1 });
  assert.deepEqual([after(0.25)[0], run.ended, after(9)[0], run.ended], [0.75, false, 0, true]);
});

test("a fade is even, and one that is interrupted goes on from where it is", async (t) => {
  const { animator, after } = await animatorOf(t);
  animator.play("idle");
  animator.play("walk", { fade: 1 });
  assertNear(after(0.25)[1], 12.5);
  animator.play("run", { fade: 2 });
  // Idle keeps the 0.75 s that its fade had left, and walk takes the 2 s.
  assertNear([after(0)[1], after(1)[1], after(5)[1]], [12.5, 20 / 8 + (40 * 7) / 8, 40]);
  assert.equal(animator.update(0) && animator.layers.length, 1);
});

test("playing what still plays, or still fades out, does not start it again", async (t) => {
  const { animator, after } = await animatorOf(t);
  const idle = animator.play("idle", { fade: 1 });
  after(0.5);
  assert.equal(animator.play("idle", { fade: 1 }), idle);
  assertNear(after(0.5), [0.25, 10]);
  animator.play("walk", { fade: 1 });
  after(0.5);
  assert.equal(animator.play("idle", { fade: 1 }), idle);
  assertNear([after(0.5)[1], after(1)].flat(), [12.5, 0.75, 10]);
  assert.notEqual(animator.play("idle", { time: 0 }), idle);
});

test("a synced fade keeps both cycles in step, at their mean rate", async (t) => {
  const { animator, after } = await animatorOf(t);
  const walk = animator.play("walk");
  after(0.5);
  const run = animator.play("run", { fade: 0.6, sync: true });
  assertNear(run.time, 0.25);
  // The mean weights are a half each, so a cycle takes 1.5 s.
  after(0.6);
  assertNear([walk.time / 2, run.time], [0.65, 0.65]);
  assertNear(after(0.1), [0.75, 40]);
});

test("a blend weighs the two nearest clips by its parameter, with their cycles in step", async (t) => {
  const { animator, after } = await animatorOf(t);
  const gait = animator.blend([
    { clip: "run", at: 5 },
    { clip: "idle", at: 0 },
    { clip: "walk", at: 1 },
  ]);
  assertNear(after(1), [0.25, 10]);
  gait.parameter = 2;
  assertNear(after(1.75 / 2), [0.75, 25]);
  assertNear(
    animator.layers.flatMap(({ time, weight }) => [time, weight]),
    [3, 0, 1.5, 0.75, 0.75, 0.25],
  );
  gait.parameter = 99;
  assertNear(after(0.5), [0.25, 40]);
});

test("layers cover what lies below them, by their masks and weights, or add to it", async (t) => {
  const { scene, animator, heights } = await animatorOf(t);
  animator.play("idle");
  const wave = animator.layer("walk", { mask: scene.createMask("arms"), fade: 1 });
  assertNear([heights(0.5), heights(0.5)].flat(), [10, 15, 10, 20]);
  const top = animator.layer("run", { weight: 0.5 });
  assertNear(heights(0), [25, 30]);
  top.stop();
  wave.stop(2);
  assertNear(heights(1), [10, 15]);
  animator.layer("run", { additive: true, weight: 2, mask: scene.createMask("legs") });
  // Idle has reached 3.25 s of its 4, and the added clip a quarter of its second.
  assertNear([heights(1.25), animator.pose.translations[0], animator.pose.translations[3]].flat(), [
    10,
    10,
    0.8125 + 0.5,
    0.8125,
  ]);
});

test("a layer that does not loop fades out at its end", async (t) => {
  const { animator, heights } = await animatorOf(t);
  animator.play("idle");
  animator.layer("run", { loop: false, fade: 0.5 });
  assertNear([heights(1)[0], heights(0.25)[0], heights(0.25)[0]], [40, 25, 10]);
});

function record(animator, clip, options) {
  const heard = [];
  const listeners = {
    onMarker: (name) => heard.push(name),
    onLoop: () => heard.push("loop"),
    onEnd: () => heard.push("end"),
  };
  return {
    heard,
    action: animator.play(clip, { markers: { last: 2, first: 0, step: [0.5, 1.5] }, ...listeners, ...options }),
  };
}

test("markers, loops and ends come once each and in order, however the time is cut", async (t) => {
  const { scene } = await animatorOf(t);
  const lap = ["first", "step", "step", "last"];
  const cases = [
    [{}, [...lap, "loop", ...lap, "loop", "first", "step"]],
    [{ speed: -1 }, [...lap.toReversed(), "loop", ...lap.toReversed(), "loop", "last", "step"]],
    [{ loop: false }, [...lap, "end"]],
    [{ loop: false, speed: -1 }, [...lap.toReversed(), "end"]],
  ];
  // Cuts at tenths often land on a marker, or a rounding error beside it.
  const property = fc.property(
    fc.array(fc.nat(50), { maxLength: 30 }),
    fc.constantFrom(...cases),
    (cuts, [options, wanted]) => {
      const animator = scene.createAnimator();
      const { heard } = record(animator, "walk", options);
      const tenths = [0, ...cuts.sort((a, b) => a - b), 50];
      for (let i = 1; i < tenths.length; i++) animator.update((tenths[i] - tenths[i - 1]) / 10);
      animator.dispose();
      assert.deepEqual(heard, wanted);
    },
  );
  fc.assert(property, { seed: 15, numRuns: 400 });
});

test("turning round on a marker does not report it again, and a callback may start a clip", async (t) => {
  const { animator, after } = await animatorOf(t);
  const { heard, action } = record(animator, "walk", { time: 0.25 });
  after(0.25);
  action.speed = -1;
  after(0.25);
  assert.deepEqual(heard, ["step"]);
  animator.play("run", { loop: false, onEnd: () => animator.play("idle") });
  assertNear([after(3), after(1)].flat(), [1, 40, 0.25, 10]);
});

test("a huge step takes no longer than a small one", async (t) => {
  const { animator, after } = await animatorOf(t);
  animator.play("walk");
  assertNear(after(2 ** 40 + 0.5), [0.25, 20]);
});

test("a wrong argument is named", async (t) => {
  const { scene, animator } = await animatorOf(t);
  const cases = [
    [() => animator.update(-1), RangeError, /seconds/],
    [() => animator.update(), TypeError, /seconds/],
    [() => animator.play("jump"), RangeError, /"jump"/],
    [() => animator.play("run", { fade: -1 }), RangeError, /fade/],
    [() => animator.play("run", { speed: Number.NaN }), RangeError, /speed/],
    [() => animator.play("run", { markers: { late: 3 } }), RangeError, /markers\.late/],
    [() => animator.play("run", { onEnd: 1 }), TypeError, /onEnd/],
    [() => animator.blend([]), TypeError, /points/],
    [
      () =>
        animator.blend([
          { clip: 0, at: 1 },
          { clip: 1, at: 1 },
        ]),
      RangeError,
      /points must differ/,
    ],
    [() => animator.layer("run", { mask: new Float32Array(1) }), RangeError, /mask/],
    [() => animator.layer("run", { weight: -1 }), RangeError, /weight/],
    [() => scene.createAnimator({ pose: {} }), TypeError, /pose/],
  ];
  for (const [call, type, message] of cases)
    assert.throws(call, (error) => error instanceof type && message.test(error.message), String(call));
  animator.dispose();
  assert.throws(() => animator.update(0), /disposed/);
  assert.throws(() => animator.pose.reset(), /disposed/);
});

test("fades that are interrupted again and again leave few actions, whose weights add up to 1", async (t) => {
  const { animator } = await animatorOf(t);
  animator.play("idle");
  for (let round = 0; round < 200; round++) {
    animator.play(round % 2 ? "walk" : "run", { fade: 0.3, loop: round % 3 === 0 });
    animator.update(0.07);
    assert.ok(animator.layers.length <= 7);
    assertNear(
      animator.layers.reduce((sum, { weight }) => sum + weight, 0),
      1,
      1e-9,
    );
  }
});

test("a clip that fades out within a step reports only what it passed until then", async (t) => {
  const { animator, heights } = await animatorOf(t);
  const { heard } = record(animator, "walk", { time: 0.25 });
  animator.play("idle", { fade: 0.5 });
  animator.update(50);
  assert.deepEqual(heard, ["step"]);
  animator.layer("run", { loop: false, fade: 0.5 });
  assertNear(heights(1.25)[0], 25);
});

test("a clip that goes on takes the markers that play() is given now", async (t) => {
  const { animator } = await animatorOf(t);
  animator.play("walk");
  animator.update(0.25);
  const { heard, action } = record(animator, "walk");
  animator.update(0.5);
  action.time = 0;
  animator.update(0.1);
  assert.deepEqual(heard, ["step", "first"]);
});
