// What toGLB() writes of nodes, meshes, cameras and lights, and its options.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createScene, load } from "rigreel";
import { toDocument, toGLB, unpackGLB } from "rigreel/gltf";
import { Vector3 } from "three";
import { Fbx, QUAD } from "../support/fbx-writer.mjs";
import { assertValid, distance, jsonOf, oddTimes, play, strayOf, worstStray } from "../support/gltf.mjs";

const FOX = readFileSync(new URL("../../../examples/assets/character.fbx", import.meta.url));
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];

async function open(t, source, options) {
  const scene = await (source instanceof Fbx
    ? load(source.binary(), options)
    : source instanceof Uint8Array
      ? load(source, options)
      : createScene(source));
  t.after(() => scene.dispose());
  return scene;
}

async function rootOf(scene, options) {
  await assertValid((await toGLB(scene, options)).bytes);
  return (await toDocument(scene, options)).document.getRoot();
}

const codesOf = ({ warnings }) => warnings.map(({ code, names }) => [code, names]);

test("the fox keeps its names, clips and motion, plain or compressed", async (t) => {
  const scene = await open(t, FOX);
  const sizes = [];
  for (const compress of [false, true]) {
    const { bytes, warnings } = await toGLB(scene, { compress });
    await assertValid(bytes);
    const json = jsonOf(bytes);
    assert.deepEqual([json.nodes.map(({ name }) => name), warnings], [scene.nodes.names, []]);
    assert.deepEqual(
      json.animations.map(({ name }) => name),
      scene.clips.map(({ name }) => name),
    );
    assert.ok((await worstStray(bytes, scene, 1, oddTimes(2, 12), { index: 1 })) <= 8e-4);
    sizes.push(bytes.length);
  }
  assert.ok(sizes[1] < sizes[0] / 2, String(sizes));
});

test("user properties become extras, and a clip that moves nothing keeps its name and length", async (t) => {
  const fbx = new Fbx();
  fbx.node("door", { user: { locked: true, key: "brass", hinge: [1, 2, 3] } });
  fbx.clip("nothing", { stop: 3 });
  const { bytes } = await toGLB(await open(t, fbx));
  await assertValid(bytes);
  assert.deepEqual(jsonOf(bytes).nodes[0].extras, { locked: true, key: "brass", hinge: [1, 2, 3] });
  assert.deepEqual(
    (await play(bytes)).gltf.animations.map(({ name, duration }) => [name, duration]),
    [["nothing", 3]],
  );
});

test("every influence is kept, and joints without a common root get one", async (t) => {
  const fbx = new Fbx();
  const mesh = fbx.mesh("cloth", QUAD);
  fbx.skin(
    mesh,
    [1, 2, 3, 4, 5, 6].map((i) => ({ bone: fbx.joint(`pin${i}`), points: [0, 1, 2, 3], weights: [i, i, i, i] })),
  );
  const root = await rootOf(await open(t, fbx));
  const [primitive] = root.listMeshes()[0].listPrimitives();
  const read = (name) => [0, 1].flatMap((set) => primitive.getAttribute(`${name}_${set}`).getElement(0, []));
  assert.deepEqual(
    read("WEIGHTS").map((weight) => Math.round(weight * 21e4) / 1e4),
    [6, 5, 4, 3, 2, 1, 0, 0],
  );
  assert.deepEqual(read("JOINTS").slice(0, 6), [5, 4, 3, 2, 1, 0]);
  assert.equal(root.getDefaultScene().listChildren().length, 1);
});

test("in-betweens become targets of their own, with the weights of the rest pose", async (t) => {
  const fbx = new Fbx();
  const shapes = [50, 100].map((fullPercent) => ({ points: [2], offsets: [0, 0, fullPercent], fullPercent }));
  fbx.morph(fbx.mesh("face", QUAD), "smile", shapes, 75);
  const [mesh] = jsonOf((await toGLB(await open(t, fbx))).bytes).meshes;
  assert.deepEqual(
    [mesh.extras.targetNames, mesh.weights],
    [
      ["smile 50%", "smile"],
      [0.5, 0.5],
    ],
  );
});

test("shear that is still is exact, and shear that moves or a dual-quaternion skin gets a warning", async (t) => {
  const meshTransform = [1, 0, 0, 0, 2, 1, 0, 0, 0.5, 0, -1, 0, 0, 0, 3, 1];
  const sheared = await open(t, { nodes: [{ mesh: 0, meshTransform }], meshes: [{ positions: TRIANGLE }] });
  const points = (await play((await toGLB(sheared)).bytes)).seek().points();
  for (const [i, point] of [
    [0, 0, 3],
    [1, 0, 3],
    [2, 1, 3],
  ].entries())
    assert.ok(distance(points[i], point) < 1e-6);

  const fbx = new Fbx();
  const skewed = fbx.node("skewed", {
    parent: fbx.node("wide", { scale: [3, 1, 1] }),
    rotation: [0, 0, 30],
    scale: [1, 2, 1],
    properties: { InheritType: 1 },
  });
  const heir = fbx.joint("heir", { parent: skewed, properties: { InheritType: 0 } });
  fbx.mesh("hand", {
    ...QUAD,
    parent: fbx.joint("wrist", { parent: skewed, rotation: [20, 0, 50], properties: { InheritType: 0 } }),
  });
  const still = await open(t, fbx);
  const { bytes, warnings } = await toGLB(still);
  assert.deepEqual(warnings, []);
  assert.ok(strayOf((await play(bytes)).seek(), still.createPose()) < 1e-7);

  fbx.clip("turn").animate(heir, "Lcl Rotation", { z: { times: [0, 1], values: [10, 80] } });
  fbx.skin(fbx.mesh("sleeve", QUAD), [{ bone: heir, points: [0, 1, 2, 3] }], { type: "DualQuaternion" });
  assert.deepEqual(codesOf(await toGLB(await open(t, fbx))), [
    ["GLTF_SHEAR_DROPPED", ["heir"]],
    ["GLTF_DUAL_QUATERNION_SKIN", ["sleeve"]],
  ]);
});

test("a camera and a light face their way, and their numbers move by pointer", async (t) => {
  const scene = await open(t, {
    nodes: [{ name: "eye", rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2], scale: [5, 5, 5] }, { name: "torch" }],
    cameras: [{ node: 0, fieldOfView: 0.5, aspectRatio: 2, near: 0.25, far: 64 }],
    lights: [
      {
        node: 1,
        type: "spot",
        color: [1, 0.5, 0],
        intensity: 40,
        attenuation: [0, 0, 1],
        innerAngle: 0.5,
        outerAngle: 1,
      },
    ],
    conventions: { lightUnit: "photometric" },
    clips: [{ tracks: [{ camera: 0, property: "fieldOfView", times: [0, 1], values: [0.5, 1] }] }],
  });
  const { bytes, warnings } = await toGLB(scene);
  await assertValid(bytes);
  const json = jsonOf(bytes);
  assert.deepEqual([json.cameras[0].perspective, warnings], [{ yfov: 0.5, aspectRatio: 2, znear: 0.25, zfar: 64 }, []]);
  const [{ intensity, color, spot }] = json.extensions.KHR_lights_punctual.lights;
  assert.deepEqual(
    [intensity, color.map((value) => value.toFixed(3)), spot],
    [40, ["1.000", "0.214", "0.000"], { innerConeAngle: 0.25, outerConeAngle: 0.5 }],
  );
  assert.ok(
    json.animations[0].channels.some(
      ({ target }) => target.extensions?.KHR_animation_pointer.pointer === "/cameras/0/perspective/yfov",
    ),
  );
  const [camera] = (await play(bytes)).seek().gltf.cameras;
  assert.ok(distance(camera.getWorldDirection(new Vector3()).toArray(), [-1, 0, 0]) < 1e-6);
  assert.ok(distance(camera.getWorldScale(new Vector3()).toArray(), [1, 1, 1]) < 1e-6);
});

test("motionOnly keeps nodes and clips, and an empty scene is valid", async (t) => {
  const root = await rootOf(await open(t, FOX), { motionOnly: true, clips: ["Wave"] });
  assert.deepEqual(
    [root.listNodes(), root.listMeshes(), root.listTextures(), root.listAnimations()].map(({ length }) => length),
    [25, 0, 0, 1],
  );
  for (const compress of [false, true]) await rootOf(await open(t, {}), { compress });
});

test("unpackGLB() gives a .gltf with its buffer and images beside it", async (t) => {
  const fbx = new Fbx();
  const bytes = Buffer.from(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==",
    "base64",
  );
  fbx.mesh("wall", {
    ...QUAD,
    materials: [fbx.material("m", {}, { maps: { DiffuseColor: fbx.texture("../art/old wall.png", { bytes }) } })],
  });
  for (const compress of [false, true]) {
    const files = unpackGLB((await toGLB(await open(t, fbx), { compress })).bytes, "my room");
    assert.deepEqual([...files.keys()], ["my room.gltf", "my room-0-old_wall.png", "my room.bin"]);
    assert.deepEqual(files.get("my room-0-old_wall.png"), new Uint8Array(bytes));
    await assertValid(files.get("my room.gltf"), {
      externalResourceFunction: async (uri) => files.get(decodeURIComponent(uri)),
    });
  }
});

test("progress rises to 1, and an abort rejects with its reason", async (t) => {
  const scene = await open(t, FOX);
  const fractions = [];
  await toGLB(scene, { onProgress: (fraction) => fractions.push(fraction) });
  assert.deepEqual([fractions[0], fractions.at(-1), fractions], [0, 1, fractions.toSorted((a, b) => a - b)]);
  const controller = new AbortController();
  await assert.rejects(
    toGLB(scene, { signal: controller.signal, onProgress: () => controller.abort("enough") }),
    (reason) => reason === "enough",
  );
});

test("a wrong argument is named", async (t) => {
  const scene = await open(t, FOX);
  const cases = [
    [{ tolerance: 0 }, RangeError, /tolerance/],
    [{ tolerance: "1" }, TypeError, /tolerance/],
    [{ from: 2, to: 1 }, RangeError, /to must not be before from/],
    [{ clips: "Walk" }, TypeError, /clips/],
    [{ clips: ["Fly"] }, RangeError, /Fly/],
    [{ clips: [{ clip: 0, name: 5 }] }, TypeError, /clips\[0\]\.name/],
    [{ compress: "yes" }, TypeError, /compress/],
    [null, TypeError, /options/],
  ];
  for (const [options, { name }, message] of cases) await assert.rejects(toGLB(scene, options), { name, message });
  await assert.rejects(toGLB(FOX), {
    name: "TypeError",
    message: /^scene must be a scene, got \[object Uint8Array\]$/,
  });
  await assert.rejects(toGLB(await open(t, FOX, { space: "source" })), {
    name: "RangeError",
    message: /default space/,
  });
});
