import assert from "node:assert/strict";
import { test } from "node:test";
import { Quaternion } from "three";
import { arm, assertNear, characterBytes, item, line, open, readProjectFile, worldPosition } from "../support/core.mjs";
import { Fbx, QUAD } from "../support/fbx-writer.mjs";
import { armsLowered, openHuman, PARTS, randomTurn, seeded, turn, walk, X, Y, Z } from "../support/human.mjs";

const HALF = Math.SQRT1_2;
// The hand of arm() half way through "swing", as a world matrix in metres.
const HAND_AT_45 = [HALF, HALF, 0, 0, -HALF, HALF, 0, 0, 0, 0, 1, 0, 1.5 * HALF, 1.5 * HALF, 0, 1];

async function handMatrix(t, motion, options) {
  const scene = await open(t, arm().fbx, options);
  const clip = scene.bindClip((await open(t, motion, options)).clips[0]);
  assert.deepEqual(clip.unmatched, []);
  return item(scene.createPose().sample(clip, 0.5).worldMatrices, 2, 16);
}

/** The arm of arm(), keyed on every channel as a baked export is. Each joint is [translation, rotation, properties]. */
function bakedArm(options, joints, swing, container) {
  const fbx = new Fbx(options);
  const clip = fbx.clip("swing");
  let parent = container && fbx.node("Armature", container);
  ["shoulder", "elbow", "hand"].forEach((name, i) => {
    const [translation, rotation = [0, 0, 0], properties] = joints[i];
    parent = fbx.joint(name, { parent, translation, rotation, properties });
    const xyz = ([x, y, z]) => ({ x, y, z });
    clip.animate(parent, "Lcl Translation", xyz(translation)).animate(parent, "Lcl Scaling", xyz([1, 1, 1]));
    clip.animate(parent, "Lcl Rotation", { ...xyz(rotation), ...(i === 0 && swing) });
  });
  return fbx;
}

const alongX = (unit) => [[[0, 0, 0]], [[100 / unit, 0, 0]], [[50 / unit, 0, 0]]];

test("a motion-only export with other prefixes, units and axes gives the pose of the clip exported with the character", async (t) => {
  const scene = await open(t, characterBytes);
  const motion = await open(t, readProjectFile("tests/fixtures/character-motion.fbx"));
  assert.notDeepEqual([motion.file.metersPerUnit, motion.file.axes], [scene.file.metersPerUnit, scene.file.axes]);
  const clip = scene.bindClip(motion.clips[0]);
  motion.dispose();
  assert.deepEqual(clip.unmatched, []);
  assert.ok(clip.tracks.some(({ target }) => scene.nodes.names[target.index] === "RightHand"));
  const body = scene.nodes.meshes.findIndex((mesh) => scene.meshes[mesh]?.skin);
  const [bound, own] = [scene.createPose(), scene.createPose()];
  for (const time of [0.9, 0, 0.37]) {
    assertNear(bound.sample(clip, time).deform(body).positions, own.sample("Wave", time).deform(body).positions, 1e-4);
  }
});

test("other units, in both spaces", async (t) => {
  const inches = bakedArm({ unit: 2.54 }, alongX(2.54), { z: line(0, 90) });
  assertNear(await handMatrix(t, inches), HAND_AT_45);
  assertNear(
    await handMatrix(t, inches, { space: "source" }),
    HAND_AT_45.map((value, i) => (i === 12 || i === 13 ? value * 100 : value)),
    1e-4,
  );
});

test("units that an exporter put into the scale of a container", async (t) => {
  assertNear(
    await handMatrix(t, bakedArm({}, alongX(100), { z: line(0, 90) }, { scale: [100, 100, 100] })),
    HAND_AT_45,
  );
});

test("a Z-up file whose every joint is in its own axes", async (t) => {
  // Its -Y is the front, so the same swing is about -Y.
  assertNear(await handMatrix(t, bakedArm({ up: "z" }, alongX(1), { y: line(0, -90) })), HAND_AT_45);
});

test("a Z-up file in which only a container is turned", async (t) => {
  assertNear(
    await handMatrix(t, bakedArm({ up: "z" }, alongX(1), { z: line(0, 90) }, { rotation: [90, 0, 0] })),
    HAND_AT_45,
  );
});

test("a pre-rotation that the keys take back", async (t) => {
  const joints = alongX(1).with(0, [[0, 0, 0], [0, 0, -30], { PreRotation: [0, 0, 30] }]);
  assertNear(await handMatrix(t, bakedArm({}, joints, { z: line(-30, 60) })), HAND_AT_45);
});

test("joints that pre-rotations orient along another axis", async (t) => {
  const joints = [[[0, 0, 0], undefined, { PreRotation: [0, 0, -90] }], [[0, 100, 0]], [[0, 50, 0]]];
  assertNear(await handMatrix(t, bakedArm({}, joints, { z: line(0, 90) })), HAND_AT_45);
});

test("a clip of rotations leaves the figure its own proportions", async (t) => {
  const fbx = new Fbx();
  const shoulder = fbx.joint("shoulder");
  const elbow = fbx.joint("elbow", { parent: shoulder, translation: [30, 0, 0] });
  fbx
    .clip("swing")
    .animate(shoulder, "Lcl Rotation", { z: line(0, 90) })
    .animate(elbow, "Lcl Rotation", {});
  assertNear(await handMatrix(t, fbx), HAND_AT_45);
});

test("namespaces are crossed only when that is unambiguous, and rename() decides the rest", async (t) => {
  const fbx = new Fbx();
  const clip = fbx.clip("c");
  for (const [i, name] of ["a:elbow", "b:elbow", "rig:prop", "tail"].entries())
    clip.animate(fbx.node(name), "Lcl Translation", { y: 100 * (i + 1) });
  const [scene, motion] = [await open(t, arm().fbx), await open(t, fbx)];
  const bound = scene.bindClip(motion.clips[0]);
  assert.deepEqual(bound.unmatched, ["a:elbow", "b:elbow", "tail"]);
  assertNear(worldPosition(scene.createPose().sample(bound, 0), "prop"), [0, 3, 0]);
  const renamed = scene.bindClip(motion.clips[0], { rename: (name) => (name === "b:elbow" ? "elbow" : name) });
  assert.deepEqual(renamed.unmatched, ["a:elbow", "tail"]);
  assertNear(worldPosition(scene.createPose().sample(renamed, 0), "elbow"), [0, 2, 0]);
});

test("morph weights and visibility are carried by name", async (t) => {
  const face = (names) => {
    const fbx = new Fbx();
    const node = fbx.mesh("face", QUAD);
    return {
      fbx,
      node,
      channels: names.map((name) => fbx.morph(node, name, [{ points: [0], offsets: [0, 0, 1] }], 10)),
    };
  };
  const { fbx, node, channels } = face(["blink", "smile"]);
  fbx.clip("c").animate(channels[0], "DeformPercent", line(0, 100)).animate(node, "Visibility", 0);
  const scene = await open(t, face(["smile", "frown", "blink"]).fbx);
  const pose = scene.createPose().sample(scene.bindClip((await open(t, fbx)).clips[0]), 0.75);
  assertNear(pose.morphWeights(0), [0.1, 0.1, 0.75]);
  assert.deepEqual([pose.visible[0], pose.drawn[0]], [0, 0]);
});

test("a node that turns about a pivot is moved by a clip of rotations", async (t) => {
  const door = () => {
    const fbx = new Fbx();
    return [fbx, fbx.node("door", { properties: { RotationPivot: [100, 0, 0] } })];
  };
  const [fbx, node] = door();
  fbx.clip("open").animate(node, "Lcl Rotation", { z: line(0, 90) });
  const scene = await open(t, door()[0]);
  const pose = scene.createPose().sample(scene.bindClip((await open(t, fbx)).clips[0]), 1);
  assertNear(worldPosition(pose, "door"), [1, -1, 0]);
});

/** Binds the walk of one rig to another. The skin must turn as it does when the second rig has the walk itself. */
async function assertBinds(t, rig, sourceRig, degrees = 0.1) {
  const human = await openHuman(t, { ...rig, motion: walk });
  const clip = human.scene.bindClip((await openHuman(t, { skin: false, ...sourceRig, motion: walk })).clip);
  const [bound, own] = [clip, human.clip].map((each) => human.scene.createPose().sample(each, 0.4));
  for (const part of PARTS) {
    const [a, b] = [bound, own].map((pose) => new Quaternion().setFromRotationMatrix(human.matrixOf(pose, part)));
    assertNear((a.angleTo(b) * 180) / Math.PI, 0, degrees, part);
  }
  return clip;
}

/** Y along each limb's bones, as Mixamo's own figures have it. */
function boneAligned(part) {
  if (/Leg|Foot|Toes/.test(part)) return turn(Z, 180);
  return /^(left|right)/.test(part) ? turn(Z, part.startsWith("left") ? -90 : 90) : new Quaternion();
}

test("world-aligned joints bind to bone-aligned ones, though the rest poses differ", async (t) => {
  const spread = { leftUpperLeg: turn(Z, 8), rightUpperLeg: turn(Z, -8) };
  for (const lowered of [0, 12, 45]) {
    const bind = { turns: { ...spread, ...armsLowered(lowered).turns } };
    await assertBinds(t, { axes: boneAligned }, { bind });
    await assertBinds(t, { bind }, { axes: boneAligned });
  }
});

test("other axes on every joint, where a rest pose is just some frame and there is a bind pose", async (t) => {
  const random = seeded(2);
  await assertBinds(t, { axes: () => randomTurn(random), rest: walk(0.7) }, { axes: () => randomTurn(random) });
});

test("single joints with other axes are mended, and the rest left alone", async (t) => {
  const turned = (pattern, rotation) => ({ axes: (part) => (pattern.test(part) ? rotation : new Quaternion()) });
  await assertBinds(t, turned(/Hand/, turn(Z, 92)), {});
  await assertBinds(t, turned(/Hand|Thumb|Index/, turn(Y, 90)), { bind: armsLowered(40) });
  // A roll about the bone, and a joint with no bone below it.
  await assertBinds(t, turned(/LowerArm/, turn(X, 90)), {});
  await assertBinds(t, turned(/Toes/, turn(Y, 180)), {});
  await assertBinds(t, {}, { rest: walk(0.7) });
  await assertBinds(t, {}, { shape: { hipWidth: 0.06, foot: 0.17 } });
});

test("it warns when the skeleton is another one, or when next to nothing matches", async (t) => {
  const { scene } = await openHuman(t);
  const warningsFor = async (options) =>
    scene.bindClip((await openHuman(t, { motion: walk, ...options })).clip).warnings;
  assert.deepEqual(await warningsFor({ rest: walk(0.3), unit: 100 }), []);
  const [size] = await warningsFor({ size: 1.3 });
  assert.equal(size.code, "BIND_LENGTHS_CHANGED");
  assert.match(size.message, /1\.3 times .* retarget\(\)/);
  const stretch = [{ node: 9, property: "translation", times: [0], values: [0, -0.88, 0] }];
  const [length] = await warningsFor({ shape: { thigh: 0.88 }, tracks: stretch });
  assert.match(length.message, /"leftLowerLeg" from 0\.44 to 0\.88/);
  const [few] = await warningsFor({ name: (part, i) => (part === "head" ? part : String(i)) });
  assert.equal(few.code, "BIND_FEW_MATCHES");
  assert.match(few.message, /1 of the 53 .* retarget\(\)/);
});
