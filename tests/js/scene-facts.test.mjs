// What hosts read in place of the format's name, and what a scene says of its clips.
import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "rigreel";
import { assertNear, codesOf, line, open } from "./support/core.mjs";
import { nested } from "./support/demo3d-writer.mjs";
import { Fbx } from "./support/fbx-writer.mjs";
import { raw3d, track } from "./support/raw3d-writer.mjs";

const surfaceOf = ({ doubleSided, alphaMode }) => [doubleSided, alphaMode];

test("FBX says nothing of sides, alpha or the unit of light, and has v upwards", async (t) => {
  const fbx = new Fbx();
  fbx.material("paint", {});
  const scene = await open(t, fbx);
  const conventions = {
    handedness: "right",
    normalMapGreen: "up",
    lightUnit: "unknown",
    doubleSided: true,
    alphaMode: "auto",
  };
  assert.deepEqual(scene.conventions, { ...conventions, uvOrigin: "top" });
  assert.deepEqual((await open(t, fbx, { space: "source" })).conventions, { ...conventions, uvOrigin: "bottom" });
  assert.deepEqual(surfaceOf(scene.materials[0]), [true, "auto"]);
  assert.deepEqual(
    [scene.isRecording, scene.environmentVaries, scene.defaultClip, scene.humanoid],
    [false, false, undefined, undefined],
  );
});

test("a recording blends, has one side unless it is unlit, and is left-handed in its own space", async (t) => {
  const file = raw3d({
    nodes: [{}],
    materials: [{}, { Shader: "FlatText" }],
    texts: [{ VerticalAlign: 2 }],
    updates: [track("X", { Node: 0 }, [0, 1], [0, 1])],
  });
  const scene = await open(t, file, { space: "source" });
  assert.deepEqual(scene.conventions, {
    uvOrigin: "top",
    handedness: "left",
    normalMapGreen: "down",
    lightUnit: "relative",
    doubleSided: false,
    alphaMode: "blend",
  });
  assert.deepEqual(scene.materials.map(surfaceOf), [
    [false, "blend"],
    [true, "blend"],
  ]);
  assert.deepEqual([scene.isRecording, scene.environmentVaries, scene.texts[0].anchor], [true, false, "middle"]);
  assert.equal((await open(t, file)).conventions.handedness, "right");
});

test("a project's label is anchored as it says, and by default at its bottom", async (t) => {
  const C = ["Top", "Center", undefined].map((VerticalAlign) => ({
    type: "TextVisual",
    P: { Text: "A", VerticalAlign },
  }));
  assert.deepEqual(
    (await open(t, nested({ C }))).texts.map(({ anchor }) => anchor),
    ["top", "middle", "bottom"],
  );
});

test("the default clip is the first that moves something, else the first", async (t) => {
  const fbx = new Fbx();
  const node = fbx.node("node");
  fbx.clip("Take 001");
  fbx.clip("Held").animate(node, "Lcl Translation", { x: line(3, 3) });
  assert.equal((await open(t, fbx)).defaultClip.name, "Take 001");
  for (const name of ["Walk", "Run"]) fbx.clip(name).animate(node, "Lcl Translation", { x: line(0, 3) });
  const scene = await open(t, fbx);
  assert.equal(scene.defaultClip, scene.clips[2]);
});

function take(stop, times) {
  const fbx = new Fbx({ unit: 100 });
  fbx.clip("Walk", { stop }).animate(fbx.node("node"), "Lcl Translation", { x: { times, values: [0, 8] } });
  return fbx;
}

test("a span that is grossly unlike its keys gets a warning, and an ordinary one none", async (t) => {
  for (const [stop, times] of [
    [0.77, [0, 37]],
    [0.77, [0, 2]],
    [900, [0, 5]],
    [1, [2, 2.5]],
  ]) {
    assert.deepEqual(codesOf(await open(t, take(stop, times))), ["CLIP_SPAN_MISMATCH"]);
    assert.deepEqual(codesOf(await open(t, take(stop, times), { span: "keys" })), []);
  }
  for (const [stop, times] of [
    [5, [0, 0.5]],
    [2, [-1, 3]],
  ])
    assert.deepEqual(codesOf(await open(t, take(stop, times))), []);
  assert.match(
    (await open(t, take(0.77, [0, 37]))).warnings[0].message,
    /"Walk".* 0\.00 to 0\.77 s.* 0\.00 to 37\.00 s/,
  );
});

test('span: "keys" runs a clip from its first key to its last', async (t) => {
  const scene = await open(t, take(0.5, [2, 6]), { span: "keys" });
  const [{ start, duration, keyRange }] = scene.clips;
  assert.deepEqual([start, duration, keyRange], [2, 4, [0, 4]]);
  assertNear(scene.createPose().sample(0, 1).translations[0], 2);
  await assert.rejects(load(take(1, [0, 1]).binary(), { span: "all" }), { name: "RangeError", message: /span/ });
});
