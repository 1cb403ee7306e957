import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { load } from "rigreel";
import { Quaternion, Vector3 } from "three";
import { bvhSeeds } from "../../fuzz/seeds/bvh.mjs";
import { assertPlaysLikeBvhLoader } from "../support/bvh.mjs";
import {
  assertNear,
  codesOf,
  item,
  open,
  readProjectFile,
  refuses,
  snapshot,
  worldPosition,
} from "../support/core.mjs";

const { figure } = bvhSeeds;
const AS_WRITTEN = { metersPerUnit: 1 };
const fixture = (name) => String(readProjectFile(`tests/fixtures/bvh/${name}`));
const file = (hierarchy, ...frames) =>
  `HIERARCHY\n${hierarchy}\nMOTION\nFrames: ${frames.length}\nFrame Time: 1\n${frames.join("\n")}\n`;

test("a file that Blender wrote, with every order of channels, plays as in BVHLoader, between frames too", async (t) => {
  const text = fixture("turning.bvh");
  assert.equal(new Set(text.match(/\wrotation \wrotation \wrotation/g)).size, 6);
  assertPlaysLikeBvhLoader(await open(t, text, AS_WRITTEN), text, 0.01);
});

test("joints with position channels are where Blender had them", async (t) => {
  const scene = await open(t, fixture("sliding.bvh"));
  for (const [name, heads] of Object.entries(JSON.parse(fixture("figure.json")))) {
    const baked = scene.bake(0, { nodes: [name], channels: ["worldTranslations"] });
    assertNear(baked.worldTranslations, heads, 2e-5, name);
  }
});

test("nodes, the clip and the tracks are the file's", async (t) => {
  const scene = await open(t, figure);
  assert.deepEqual([scene.format, scene.file.metersPerUnit, scene.meshes.length], ["bvh", 0.01, 0]);
  assert.deepEqual(scene.nodes.names, ["Hips", "Left Leg", "Left Leg_End", "Spine"]);
  assert.deepEqual([...scene.nodes.parents], [-1, 0, 1, 0]);
  assertNear([scene.clips[0].duration, scene.file.frameRate], [0.0666666, 1 / 0.0333333], 1e-9);
  assertNear(worldPosition(scene.createPose(), "Left Leg_End"), [0.1, 0, 0]);
  const { tracks } = scene.clips[0];
  assert.equal(tracks.map(({ channel }) => channel).join(), "Xposition,Yposition,Zposition,rotation,rotation,rotation");
  assert.deepEqual([...tracks[2].values], [0, 4, 8]);
  // From 170 to -170 degrees is through 180, which puts the leg on the other side.
  assertNear(worldPosition(scene.createPose().sample(0, 0.0333333 * 1.5), "Left Leg"), [-0.085, 0.855, 0.06]);
});

test("any channels, in any order, mean what they say", async () => {
  const names = [..."XYZ"].flatMap((axis) => ["position", "rotation", "scale"].map((quantity) => axis + quantity));
  const channels = fc.shuffledSubarray([...names, "Xrotation", "Zrotation"], { minLength: 1 });
  const numbers = fc.array(fc.integer({ min: -400, max: 400 }), { minLength: 11, maxLength: 11 });
  const property = fc.asyncProperty(channels, numbers, async (listed, values) => {
    const text = file(
      `ROOT a { OFFSET 1 2 3 CHANNELS ${listed.length} ${listed.join(" ")} }`,
      values.slice(0, listed.length).join(" "),
    );
    const wanted = { position: [1, 2, 3], scale: [1, 1, 1] };
    const rotation = new Quaternion();
    for (const [i, name] of listed.entries()) {
      const axis = "XYZ".indexOf(name[0]);
      if (name.slice(1) in wanted) wanted[name.slice(1)][axis] = values[i];
      else
        rotation.multiply(
          new Quaternion().setFromAxisAngle(new Vector3().setComponent(axis, 1), (values[i] * Math.PI) / 180),
        );
    }
    const scene = await load(Buffer.from(text), AS_WRITTEN);
    const pose = scene.createPose().sample(0, 0);
    assertNear([...item(pose.translations, 0, 3), ...item(pose.scales, 0, 3)], [...wanted.position, ...wanted.scale]);
    assertNear(Math.abs(rotation.dot(new Quaternion().fromArray(pose.rotations))), 1, 1e-6);
    scene.dispose();
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("positions that would collapse the skeleton add to the offsets", async (t) => {
  const hierarchy = "ROOT a { OFFSET 0 9 0 CHANNELS 1 Yposition JOINT b { OFFSET 0 5 0 CHANNELS 1 Yposition } }";
  const heightOf = async (...frames) =>
    worldPosition((await open(t, file(hierarchy, ...frames), AS_WRITTEN)).createPose().sample(0, 1), "b")[1];
  assert.equal(await heightOf("0 0", "2 1"), 9 + 2 + 5 + 1);
  assert.equal(await heightOf("0 5", "2 1"), 2 + 1);
});

test("how the text is laid out and encoded makes no difference", async (t) => {
  const poseOf = async (text) => snapshot((await open(t, text)).createPose().sample(0, 0.04));
  const wanted = await poseOf(figure);
  const forms = [
    figure.replaceAll("\n", "\r\n"),
    figure.replaceAll("\n", "\r"),
    figure.replaceAll("\n", " \t\n\n").replaceAll(" ", "\t"),
    figure.replace(/\n\s*{/g, " {"),
    figure.replaceAll(": ", ":").toLowerCase(),
    figure.replaceAll(":", " :").trim(),
    `\ufeff\n${figure}\x1a`,
    Buffer.from(`\ufeff${figure}`, "utf16le"),
    Buffer.from(figure, "utf16le").swap16(),
  ];
  for (const form of forms) assert.deepEqual(await poseOf(form), wanted);
});

test("several roots, and names in UTF-8 or Windows-1252", async (t) => {
  for (const bytes of [bvhSeeds.odd, Buffer.from(bvhSeeds.odd.toString("latin1"))]) {
    const { nodes } = await open(t, bytes);
    assert.deepEqual(
      [nodes.names, [...nodes.parents]],
      [
        ["Hüfte", "Arm", "Prop"],
        [-1, 0, -1],
      ],
    );
  }
});

test("a frame count that is off warns, and the frames that are there play", async (t) => {
  assert.deepEqual(codesOf(await open(t, figure, AS_WRITTEN)), []);
  for (const count of [0, 2, 4, 4e15]) {
    const scene = await open(t, figure.replace("Frames: 3", `Frames: ${count}`), AS_WRITTEN);
    assert.deepEqual(codesOf(scene), ["BVH_FRAME_COUNT_MISMATCH"]);
    assert.match(scene.warnings[0].message, new RegExp(`declares ${count} frames and holds 3`));
    assert.equal(scene.clips[0].tracks[0].times.length, 3);
  }
  assert.deepEqual((await open(t, file("ROOT a { OFFSET 0 0 0 }"))).clips, []);
});

test("the unit is guessed from a human's size, with a warning, unless it is given", async (t) => {
  const inUnits = (meters) => fixture("sliding.bvh").replace(/(?<=OFFSET.*)-?[\d.]+/g, (value) => value / meters);
  for (const meters of [1, 0.3048, 0.1, 0.0254 / 0.45, 0.0254, 0.01, 0.001]) {
    const scene = await open(t, inUnits(meters));
    assert.deepEqual([scene.file.metersPerUnit, codesOf(scene)], [meters, ["BVH_UNIT_GUESSED"]]);
    assertNear(worldPosition(scene.createPose(), "Head_End"), [0, 0, 1.75]);
  }
  assertNear(worldPosition((await open(t, figure, { metersPerUnit: 2 })).createPose(), "Hips"), [0, 180, 0]);
  assertNear(worldPosition((await open(t, figure, { space: "source" })).createPose(), "Hips"), [0, 90, 0]);
});

test("a malformed file names its line", async () => {
  const faults = [
    ["ROOT Hips", "JOINT Hips", /line 2 .*"JOINT" where ROOT/],
    ["OFFSET 10 -5 0", "OFFSET 10 -5", /line 9 .*"CHANNELS" where a finite number/],
    ["3 Yrotation", "3 Wrotation", /line 9 .*"Wrotation" where a channel/],
    ["3 Yrotation", "2 Yrotation", /line 9 .*"Zrotation"/],
    ["Yposition", "Xposition", /line 5 .*Xposition twice/],
    ["}\nMOTION", "MOTION", /line 20 .*"MOTION"/],
    ["Frames: 3", "Frames: -3", /line 22 .*a count/],
    [".0333333", "0", /line 23 .*above 0/],
    [".0333333", "0,0333", /line 23 .*not a comma/],
    ["1 91 4", "1 91", /line 25 .*has 9 numbers.* 10 channels/],
    ["1 91 4", "1 91 4 4", /line 25 .*has 11 numbers/],
    ["1 91 4", "1 -1.#IND 4", /line 25 .*"-1.#IND"/],
    ["1 91 4", "1 1e39 4", /line 25 .*finite/],
  ];
  for (const [from, to, message] of faults)
    for (const end of ["\n", "\r\n"])
      await refuses(figure.replace(from, to).replaceAll("\n", end), "BVH_INVALID", message);
});

test("a file that is cut anywhere is refused with its line, or warns of missing frames", async (t) => {
  const lastNumber = figure.trimEnd().length - 1;
  for (let size = "HIERARCHY".length; size <= lastNumber; size++) {
    const text = figure.slice(0, size);
    const scene = await open(t, text, AS_WRITTEN).catch(() => undefined);
    if (scene) assert.deepEqual(codesOf(scene), ["BVH_FRAME_COUNT_MISMATCH"], text);
    else await refuses(text, "TRUNCATED", new RegExp(`line ${text.split("\n").length}\\b`));
  }
});

test("limits apply, and a deep skeleton or many channels cost only their size", async (t) => {
  await refuses(figure, "LIMIT_EXCEEDED", /nodes/, { limits: { nodes: 3 } });
  await refuses(figure, "LIMIT_EXCEEDED", /keys/, { limits: { keys: 29 } });
  const count = 50000;
  const chain = `ROOT a { OFFSET 0 0 0\n${"JOINT b { OFFSET 0 1 0 CHANNELS 1 Xrotation\n".repeat(count)}${"}".repeat(count + 1)}`;
  const scene = await open(t, file(chain, "0 ".repeat(count)), AS_WRITTEN);
  assert.equal(scene.createPose().sample(0, 0).worldMatrices[count * 16 + 13], count);
  await refuses(file(chain, "0\n".repeat(1e5)), "BVH_INVALID", /has 1 numbers/);
});

test("a long file reports progress", async (t) => {
  const fractions = [];
  const text = figure + "2 90 8 0 0 -170 0 0 0 5\n".repeat(150000);
  const scene = await open(t, text, { onProgress: (fraction) => fractions.push(fraction) });
  assert.equal(scene.clips[0].tracks[0].times.length, 150003);
  assert.ok(fractions.some((fraction) => fraction > 0.2 && fraction < 0.8));
});
