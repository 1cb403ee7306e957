// toObject3D() and toAnimationClip().
import assert from "node:assert/strict";
import { test } from "node:test";
import { validateBytes } from "gltf-validator";
import { createScene } from "rigreel";
import { toAnimationClip, toObject3D } from "rigreel/three";
import { Color, SkeletonHelper, Vector3 } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { arm, assertNear, characterBytes, line, open, readProjectFile, worldPosition } from "../support/core.mjs";
import { Fbx, KEY, QUAD, translationMatrix } from "../support/fbx-writer.mjs";
import { exportGlb, loadGlb, objectsOf, placeOf, pointsOf, show } from "../support/objects.mjs";

const MILLIMETRE = 1e-3;

/** The model, with the codes of its warnings in `codes`. */
async function modelOf(t, file, options) {
  const scene = await open(t, file, options);
  const codes = [];
  const model = await toObject3D(scene, { onWarning: ({ code }) => codes.push(code) });
  scene.dispose();
  return Object.assign(model, { codes });
}

test("an arm becomes Bones that swing between keys too, after the scene is gone", async (t) => {
  const model = await modelOf(t, arm().fbx);
  assert.deepEqual(
    objectsOf(model).map(({ type, name }) => `${type} ${name}`),
    ["Group ", "Bone shoulder", "Bone elbow", "Bone hand", "Group prop"],
  );
  assert.deepEqual(
    model.animations.map(({ name, duration, tracks }) => [name, duration, tracks.map((track) => track.name)]),
    [
      ["swing", 1, ["shoulder.quaternion"]],
      ["bend", 1, ["elbow.quaternion"]],
    ],
  );
  show(model, model.animations[0], 1 / 3);
  assertNear(placeOf(model, "hand"), [1.5 * Math.cos(Math.PI / 6), 0.75, 0], MILLIMETRE);
});

test("the fox plays as the scene does, and so do a SkeletonUtils clone and what GLTFExporter writes", async (t) => {
  const scene = await open(t, characterBytes);
  const model = await toObject3D(scene, { onWarning() {} });
  const glb = await exportGlb(model);
  const { issues } = await validateBytes(new Uint8Array(glb));
  assert.deepEqual(
    issues.messages.filter(({ severity }) => severity === 0),
    [],
  );
  const gltf = await loadGlb(glb);
  const pose = scene.createPose();
  const node = scene.nodes.meshes.findIndex((mesh) => mesh >= 0);
  for (const [root, clips] of [
    [clone(model), model.animations],
    [model, model.animations],
    [gltf.scene, gltf.animations],
  ]) {
    for (const [index, clip] of clips.entries()) {
      const mixer = show(root, clip, 0.377);
      const { positions } = pose.sample(index, 0.377).deform(node);
      assertNear(pointsOf(objectsOf(root).find(({ isSkinnedMesh }) => isSkinnedMesh)), positions, MILLIMETRE);
      mixer.stopAllAction();
    }
  }
});

test("GLTFExporter writes valid glTF of an empty take, and of a skin whose root joint comes last", async (t) => {
  const fbx = new Fbx({ unit: 100 });
  const root = fbx.joint("root", { translation: [0, 0, 1] });
  const tip = fbx.joint("tip", { parent: root, translation: [0, 0, 2] });
  fbx.skin(fbx.mesh("card", QUAD), [
    { bone: tip, points: [2, 3] },
    { bone: root, points: [0, 1] },
  ]);
  fbx.clip("Take 001");
  const model = await modelOf(t, fbx);
  assertNear(pointsOf(model.getObjectByName("card")), [0, 0, 1, 1, 0, 1, 1, 1, 3, 0, 1, 3]);
  assert.equal((await validateBytes(new Uint8Array(await exportGlb(model)))).issues.numErrors, 0);
});

test("SkeletonHelper draws a line for each bone under a bone", async (t) => {
  const helper = new SkeletonHelper(await modelOf(t, arm().fbx));
  helper.updateMatrixWorld(true);
  assertNear(helper.geometry.attributes.position.array, [1, 0, 0, 0, 0, 0, 1.5, 0, 0, 1, 0, 0]);
});

test("Skeleton.pose() goes back to the bind pose, and unweighted points follow their node", async (t) => {
  const fbx = new Fbx({ unit: 100 });
  const bone = fbx.joint("bone", { translation: [0, 5, 0] });
  const node = fbx.mesh("card", QUAD);
  fbx.skin(node, [{ bone, points: [2, 3], bind: translationMatrix(0, 1, 0) }]);
  fbx.clip("slide").animate(node, "Lcl Translation", { z: line(0, 2) });
  const model = await modelOf(t, fbx);
  const card = model.getObjectByName("card");
  show(model, model.animations[0], 1);
  assertNear(pointsOf(card), [0, 0, 2, 1, 0, 2, 1, 5, 0, 0, 5, 0]);
  card.skeleton.pose();
  model.updateMatrixWorld(true);
  assertNear(pointsOf(card), QUAD.points);
});

for (const [when, scale] of Object.entries({ "at rest": [2, 1, 1], "in a clip": [1, 1, 1] })) {
  test(`a joint that ignores its parent's uneven scale ${when} keeps its shape`, async (t) => {
    const fbx = new Fbx({ unit: 100 });
    const upper = fbx.joint("upper", { scale });
    const properties = { InheritType: 2 };
    const lower = fbx.joint("lower", { parent: upper, translation: [1, 0, 0], rotation: [0, 0, 45], properties });
    fbx.joint("tip", { parent: lower, translation: [Math.SQRT2, 0, 0] });
    fbx.joint("side", { parent: lower, translation: [0, Math.SQRT2, 0] });
    fbx.clip("stretch").animate(upper, "Lcl Scaling", { x: line(1, 3), y: 1, z: 1 });
    fbx.clip("relax").animate(upper, "Lcl Scaling", { x: line(1, 1), y: 1, z: 1 });
    const scene = await open(t, fbx);
    const model = await toObject3D(scene, { onWarning: ({ message }) => assert.fail(message) });
    const check = (x) =>
      assertNear([...placeOf(model, "tip"), ...placeOf(model, "side")], [x + 1, 1, 0, x - 1, 1, 0], MILLIMETRE);
    check(scale[0]);
    for (const [clip, x] of [
      [model.animations[0], 2.5],
      [model.animations[1], 1],
      [toAnimationClip(scene, "relax"), 1],
    ]) {
      const mixer = show(model, clip, 0.75);
      check(x);
      mixer.stopAllAction();
    }
  });
}

test("a mirroring geometric transform is baked into points, morphs and winding", async (t) => {
  const fbx = new Fbx({ unit: 100 });
  const node = fbx.mesh("card", {
    ...QUAD,
    properties: { GeometricScaling: [-2, 1, 1], GeometricTranslation: [0, 0, 3] },
  });
  fbx.morph(node, "push", [{ points: [1], offsets: [1, 0, 0] }], 50);
  fbx.mesh("plain", { geometry: node.geometry });
  const model = await modelOf(t, fbx);
  const card = model.getObjectByName("card");
  assertNear(pointsOf(card), [0, 0, 3, -3, 0, 3, -2, 1, 3, 0, 1, 3]);
  assertNear(pointsOf(model.getObjectByName("plain")), QUAD.points.with(3, 1.5));
  card.geometry.computeVertexNormals();
  assertNear(card.geometry.attributes.normal.array.subarray(0, 3), [0, 0, 1]);
});

test("a morph keeps its name, its in-betweens play, and a morph at rest is left to the host", async (t) => {
  const fbx = new Fbx({ unit: 100 });
  const face = fbx.mesh("face", QUAD);
  const shapes = [
    { points: [0], offsets: [0, 0, 1], fullPercent: 50 },
    { points: [0], offsets: [0, 4, 0] },
  ];
  fbx.clip("talk").animate(fbx.morph(face, "Jaw.001", shapes), "DeformPercent", line(0, 100));
  fbx.morph(face, "blink", [{ points: [2], offsets: [0, 0, 7] }]);
  const model = await modelOf(t, fbx);
  const mesh = model.getObjectByName("face");
  assert.deepEqual(mesh.morphTargetDictionary, { "Jaw.001": 0, blink: 1, "Jaw.001_50": 2 });
  const gltf = await loadGlb(await exportGlb(model));
  show(gltf.scene, gltf.animations[0], 0.75);
  assertNear(pointsOf(gltf.scene.getObjectByName("face")).slice(0, 3), [0, 2, 0.5], MILLIMETRE);
  mesh.morphTargetInfluences[1] = 1;
  show(model, model.animations[0], 0.75);
  assertNear(pointsOf(mesh).slice(0, 9), [0, 2, 0.5, 1, 0, 0, 1, 1, 7], MILLIMETRE);
});

test("namesakes are told apart, and the bone keeps the name", async (t) => {
  const fbx = new Fbx({ unit: 100 });
  const nodes = [fbx.mesh("rig:Head", QUAD), fbx.joint("rig:Head"), fbx.node("rigHead_1"), fbx.node("")];
  const layer = fbx.clip("rise");
  for (const [i, node] of nodes.entries()) layer.animate(node, "Lcl Translation", { y: line(0, i + 1) });
  const model = clone(await modelOf(t, fbx));
  show(model, model.animations[0], 1);
  assert.deepEqual(
    model.children.map(({ name, position, userData }) => [name, position.y, userData.originalName]),
    [
      ["rigHead_2", 1, "rig:Head"],
      ["rigHead", 2, "rig:Head"],
      ["rigHead_1", 3, "rigHead_1"],
      ["node_1", 4, ""],
    ],
  );
});

test("a hidden node hides its own mesh and not its children", async (t) => {
  const fbx = new Fbx();
  const lid = fbx.mesh("lid", QUAD);
  fbx.mesh("knob", { ...QUAD, parent: lid });
  fbx.clip("vanish").animate(lid, "Visibility", { times: [0, 0.5], values: [1, 0], flags: KEY.step });
  const model = await modelOf(t, fbx);
  const drawnAt = (seconds) => {
    const [mixer, names] = [show(model, model.animations[0], seconds), []];
    model.traverseVisible(({ isMesh, name }) => isMesh && names.push(name));
    mixer.stopAllAction();
    return names;
  };
  assert.deepEqual([drawnAt(0.499), drawnAt(0.5)], [["lid_mesh_1", "knob"], ["knob"]]);
});

test("a node that swaps meshes has a child for each", async (t) => {
  const meshes = [1, 2].map((size) => ({ positions: [0, 0, 0, size, 0, 0, 0, size, 0] }));
  const clips = [{ tracks: [{ node: 0, property: "mesh", times: [0, 1, 2], values: [0, 1, -1] }] }];
  const scene = await createScene({ nodes: [{ name: "box", mesh: 0 }], meshes, clips });
  t.after(() => scene.dispose());
  const model = await toObject3D(scene);
  const sizesAt = (seconds) => {
    const mixer = show(model, model.animations[0], seconds);
    const sizes = model.children[0].children.filter(({ visible }) => visible).map((mesh) => pointsOf(mesh)[3]);
    mixer.stopAllAction();
    return sizes;
  };
  assert.deepEqual([0.5, 1.5, 2].map(sizesAt), [[1], [2], []]);
});

test("a recording's parts are where the scene has them", async (t) => {
  const scene = await open(t, readProjectFile("examples/assets/warehouse.raw3d"));
  const model = await toObject3D(scene, { clips: [], onWarning() {} });
  const clip = toAnimationClip(scene, 0, { from: 10, to: 14, onWarning() {} });
  assert.equal(clip.duration, 4);
  show(model, clip, 2.5);
  const pose = scene.createPose().sample(0, 12.5);
  const single = scene.nodes.names.filter(
    (name, node) => pose.drawn[node] && scene.nodes.names.lastIndexOf(name) === scene.nodes.indexOf(name),
  );
  const byName = new Map(objectsOf(model).map((object) => [object.userData.originalName, object]));
  assert.ok(single.length > 10);
  for (const name of single) {
    assertNear(byName.get(name).getWorldPosition(new Vector3()).toArray(), worldPosition(pose, name), MILLIMETRE, name);
  }
});

for (const space of ["gltf", "source"]) {
  test(`cameras and lights point as the file says, in the ${space} space`, async (t) => {
    const fbx = new Fbx({ unit: 100 });
    const camera = fbx.camera("camera", { FieldOfView: 30, AspectWidth: 2, AspectHeight: 1 });
    fbx.node("hood", { parent: fbx.camera("carrier", {}), translation: [1, 0, 0] });
    fbx.light("spot", { LightType: 2, OuterAngle: 60, InnerAngle: 30, DecayType: 2 }, { rotation: [90, 0, 0] });
    fbx.clip("pan").animate(camera, "Lcl Rotation", { y: line(0, 90) });
    const model = await modelOf(t, fbx, { space });
    const [lens, carried] = objectsOf(model).filter(({ isCamera }) => isCamera);
    const spot = model.getObjectByName("spot");
    assertNear([lens.fov, lens.aspect, spot.angle, spot.penumbra, spot.decay], [30, 2, Math.PI / 6, 0.5, 2]);
    const aims = () => [lens, carried].flatMap((each) => each.getWorldDirection(new Vector3()).toArray());
    assertNear(aims(), [1, 0, 0, 1, 0, 0]);
    show(model, model.animations[0], 1);
    assertNear([...aims(), ...placeOf(model, "hood")], [0, 0, -1, 1, 0, 0, 1, 0, 0], MILLIMETRE);
    assertNear(spot.target.getWorldPosition(new Vector3()).toArray(), [0, 0, -1]);
  });
}

test("materials go by slot and are shared, and user properties are userData", async (t) => {
  const fbx = new Fbx();
  const materials = [fbx.material("grey", { DiffuseColor: [0.5, 0.5, 0.5] }), fbx.material("glass", { Opacity: 0.25 })];
  const polygons = [
    [0, 1, 2],
    [0, 2, 3],
  ];
  const { geometry } = fbx.mesh("a", { points: QUAD.points, polygons, slots: [1, 0], materials, user: { mass: 2 } });
  fbx.mesh("b", { geometry, materials });
  const [a, b] = (await modelOf(t, fbx)).children;
  const [grey, glass] = a.material;
  assert.ok(a.geometry === b.geometry && grey === b.material[0] && grey.isMeshStandardMaterial);
  assert.deepEqual(
    a.geometry.groups.map(({ materialIndex }) => materialIndex),
    [0, 1],
  );
  assertNear(grey.color.toArray(), new Color().setScalar(0.214041).toArray());
  assert.deepEqual([grey.transparent, glass.transparent, glass.opacity, a.userData.mass], [false, true, 0.25, 2]);
});

test("what Three.js cannot hold gives a warning", async (t) => {
  const fbx = new Fbx();
  const paint = fbx.material("paint", {});
  const clusters = ["a", "b", "c", "d", "e"].map((name) => ({ bone: fbx.joint(name), points: [0, 1, 2, 3] }));
  fbx.skin(fbx.mesh("card", { ...QUAD, materials: [paint] }), clusters, { type: "DualQuaternion" });
  fbx.clip("blush").animate(paint, "DiffuseColor", { x: line(0, 1) });
  assert.deepEqual((await modelOf(t, fbx)).codes, [
    "ANIMATION_IGNORED",
    "INFLUENCES_DROPPED",
    "DUAL_QUATERNIONS_IGNORED",
  ]);
});

test("changing the geometry leaves the scene alone", async (t) => {
  const fbx = new Fbx({ unit: 100 });
  fbx.mesh("card", QUAD);
  const scene = await open(t, fbx);
  (await toObject3D(scene)).children[0].geometry.translate(1, 2, 3);
  assertNear(scene.meshes[0].positions, QUAD.points);
});

test("a wrong argument is named", async (t) => {
  const scene = await open(t, arm().fbx);
  await assert.rejects(toObject3D({}), { name: "TypeError", message: /^scene/ });
  await assert.rejects(toObject3D(scene, { clips: "swing" }), { name: "TypeError", message: /^clips/ });
  await assert.rejects(toObject3D(scene, { alpha: true }), { name: "RangeError", message: /^alpha/ });
  await assert.rejects(toObject3D(scene, { tolerance: 0 }), { name: "RangeError", message: /^tolerance/ });
  assert.throws(() => toAnimationClip(scene, "jump"), /jump/);
  assert.throws(() => toAnimationClip(scene, 0, { onWarning: 1 }), { name: "TypeError", message: /^onWarning/ });
});
