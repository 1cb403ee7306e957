import assert from "node:assert/strict";
import { test } from "node:test";
import { toBVH } from "rigreel/bvh";
import { root, run, which } from "../../../scripts/support/system.mjs";
import { bvhSeeds } from "../../fuzz/seeds/bvh.mjs";
import { playWithBvhLoader } from "../support/bvh.mjs";
import { workspace } from "../support/cli.mjs";
import { arm, assertNear, characterBytes, item, line, open, readProjectFile, worldPosition } from "../support/core.mjs";

const framesOf = (text) =>
  text
    .split(/Frame Time: .*\n/)[1]
    .trim()
    .split("\n")
    .map((row) => row.split(" ").map(Number));
const jointNames = (text) => text.match(/(?<=(ROOT|JOINT) ).*/g);
const pathOf = (scene, clip, name, times) =>
  scene.bake(clip, { nodes: [name], channels: ["worldTranslations"], times }).worldTranslations;
const timesOf = (text, fps) => framesOf(text).map((_, frame) => frame / fps);

test("an arm that swings is written as arithmetic says", async (t) => {
  const { text, warnings } = toBVH(await open(t, arm().fbx), { fps: 2, metersPerUnit: 0.01 });
  assert.deepEqual([jointNames(text), warnings], [["shoulder", "elbow", "hand"], []]);
  assert.deepEqual(text.match(/(?<=OFFSET ).*/g), ["0 0 0", "100 0 0", "50 0 0", "25 0 0"]);
  assert.match(text, /Frames: 3\nFrame Time: 0.5\n/);
  for (const [frame, row] of framesOf(text).entries())
    assertNear(row, [0, 0, 0, 45 * frame, ...Array(8).fill(0)], 1e-4);
});

test("BVHLoader finds a character's joints where they are", async (t) => {
  const scene = await open(t, characterBytes);
  const { text } = toBVH(scene, { clip: "WalkForward", fps: 30, root: "Hips" });
  const bonesAt = playWithBvhLoader(text);
  const pose = scene.createPose();
  for (const seconds of timesOf(text, 30)) {
    pose.sample("WalkForward", seconds);
    for (const { name, matrixWorld } of bonesAt(seconds).filter(({ name }) => name !== "ENDSITE"))
      assertNear(matrixWorld.elements.slice(12, 15), worldPosition(pose, name), 1e-4, name);
  }
});

test("Blender finds them there too", { skip: !which("blender") && "Blender is not installed" }, async (t) => {
  const folder = workspace(t);
  for (const file of [characterBytes, readProjectFile("tests/fixtures/bvh/sliding.bvh")]) {
    const scene = await open(t, file);
    const { text } = toBVH(scene, { fps: 24 });
    folder.write("a.bvh", text);
    const args = [
      "-b",
      "--factory-startup",
      "--python",
      "tests/fixtures/bvh/print-joints.py",
      "--",
      folder.path("a.bvh"),
    ];
    // Blender takes its Python from PATH.
    const output = run(which("blender"), args, { cwd: root, env: { PATH: "/usr/bin:/bin" }, quiet: true });
    const heads = JSON.parse(output.match(/^JOINTS (.*)/m)[1]);
    assert.deepEqual(Object.keys(heads).sort(), jointNames(text).sort());
    for (const name in heads)
      assertNear(heads[name], pathOf(scene, scene.defaultClip, name, timesOf(text, 24)), 1e-4, name);
  }
});

test("a BVH file comes back with the same nodes and poses", async (t) => {
  const scene = await open(t, readProjectFile("tests/fixtures/bvh/sliding.bvh"));
  const again = await open(t, toBVH(scene).text);
  assert.deepEqual(again.nodes.names, scene.nodes.names);
  const [a, b] = [again, scene].map((each) => each.bake(0, { channels: ["worldMatrices"] }).worldMatrices);
  assertNear(a, b, 1e-5);
});

test("angles run on through the poles and past whole turns", async (t) => {
  const { fbx, shoulder } = arm();
  for (const [column, axis] of [..."zxy"].entries()) {
    fbx.clip(axis).animate(shoulder, "Lcl Rotation", { [axis]: line(0, 720) });
    const { text } = toBVH(await open(t, fbx), { clip: axis, fps: 48 });
    for (const [frame, row] of framesOf(text).entries())
      assertNear(
        item(row, 1, 3),
        [0, 1, 2].map((i) => (i === column ? frame * 15 : 0)),
        1e-3,
        `${axis} ${frame}`,
      );
  }
});

test("several roots get one above them, and names become distinct words", async (t) => {
  const { fbx, shoulder } = arm();
  for (const name of ["a b", "a_b", "a_b_2", "}\nMOTION", ""])
    fbx.joint(name, { parent: shoulder, translation: [0, 1, 0] });
  fbx.joint("other", { translation: [0, 300, 0] });
  const { text, warnings } = toBVH(await open(t, fbx));
  assert.equal(jointNames(text).join(" "), "__root shoulder elbow hand a_b a_b_2 a_b_2_2 __MOTION Joint other");
  assert.deepEqual(
    warnings.map(({ code }) => code),
    ["BVH_NAME_CHANGED"],
  );
  assertNear(
    playWithBvhLoader(text)(1)
      .find(({ name }) => name === "other")
      .matrixWorld.elements.slice(12, 15),
    [0, 3, 0],
  );
});

test("a changing scale warns, and the joints keep their places", async (t) => {
  const { fbx, elbow } = arm();
  fbx.clip("grow").animate(elbow, "Lcl Scaling", { x: line(1, 3) });
  const { text, warnings } = toBVH(await open(t, fbx), { clip: "grow" });
  assert.match(`${warnings[0].code} ${warnings[0].message}`, /BVH_SCALE_DROPPED .*"elbow"/);
  assertNear(pathOf(await open(t, text, { metersPerUnit: 1 }), 0, "hand", [1]), [2.5, 0, 0]);
});

test("the rest pose, a derived clip, and a scene with no skeleton", async (t) => {
  const fox = await open(t, characterBytes);
  assertNear(
    framesOf(toBVH(fox, { clip: null }).text)
      .flat()
      .slice(3)
      .filter(Boolean),
    [],
  );
  const rows = framesOf(toBVH(fox, { clip: fox.inPlace("WalkForward"), root: "Hips" }).text);
  assertNear(rows.at(-1)[2], rows[0][2], 1e-4);
  const line3d = await open(t, readProjectFile("examples/assets/warehouse.raw3d"));
  assert.ok(jointNames(toBVH(line3d, { fps: 0.1 }).text).length >= line3d.nodes.count);
});

test("a wrong argument is named", async (t) => {
  const scene = await open(t, bvhSeeds.figure);
  assert.throws(() => toBVH({}), { name: "TypeError", message: /scene/ });
  assert.throws(() => toBVH(scene, { fps: 0 }), { name: "RangeError", message: /fps/ });
  assert.throws(() => toBVH(scene, { metersPerUnit: "cm" }), { name: "TypeError", message: /metersPerUnit/ });
  assert.throws(() => toBVH(scene, { clip: "Dance" }), { name: "RangeError", message: /Dance/ });
  assert.throws(() => toBVH(scene, { root: "Tail" }), { name: "RangeError", message: /Tail/ });
});

test("a bound clip is found by its name, as everywhere else", async (t) => {
  const { fbx, elbow } = arm();
  fbx.clip("flex").animate(elbow, "Lcl Rotation", { y: line(0, 40) });
  const scene = await open(t, arm().fbx);
  const bound = scene.bindClip((await open(t, fbx)).findClip("flex"));
  assert.equal(toBVH(scene, { clip: "flex" }).text, toBVH(scene, { clip: bound }).text);
});
