// Our FBXLoader beside Three.js's own.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { test } from "node:test";
import { FBXLoader } from "rigreel/three";
import { LoadingManager, REVISION, Texture } from "three";
import { FBXLoader as TheirLoader } from "three/addons/loaders/FBXLoader.js";
import { arm, assertNear, characterBytes, line, readProjectFile } from "../support/core.mjs";
import { Fbx, QUAD, ticks } from "../support/fbx-writer.mjs";
import { objectsOf, placeOf, show } from "../support/objects.mjs";

// Three.js's loaders read these.
globalThis.window = globalThis;
globalThis.ProgressEvent ??= class extends Event {};

/** Three.js's parser tells a file's end by its footer. */
const withFooter = (bytes) => Uint8Array.from([...bytes, ...new Uint8Array(160)]).buffer;
const bufferOf = (file) => (file.binary ? withFooter(file.binary()) : Uint8Array.from(file).buffer);
const ours = (file, settings) =>
  Object.assign(new FBXLoader(), { onWarning() {} }, settings).parseAsync(bufferOf(file));

async function both(t, file) {
  t.mock.method(console, "warn", () => {});
  return [await ours(file), new TheirLoader().parse(bufferOf(file), "")];
}

const outline = (model) => objectsOf(model).map(({ type, name, ID, parent }) => [type, name, ID, parent?.name ?? ""]);
const clipsOf = (model) => model.animations.map(({ name, duration }) => [name, duration.toFixed(4)]);

const skip = REVISION === "160" && "its own loader throws on a rotation of one key";
for (const [name, bytes] of [
  ["the fox", characterBytes],
  ["a Z-up motion in inches", readProjectFile("tests/fixtures/character-motion.fbx")],
]) {
  test(`${name} has the same objects, clips and poses`, { skip }, async (t) => {
    const [model, theirs] = await both(t, bytes);
    assert.deepEqual(outline(model), outline(theirs));
    assert.deepEqual(clipsOf(model), clipsOf(theirs));
    for (const [index, clip] of model.animations.entries()) {
      // On a frame, where Three.js's loader is exact.
      const mixers = [show(model, clip, 0.4), show(theirs, theirs.animations[index], 0.4)];
      const unit = model.userData.unitScaleFactor / 100;
      for (const { name: bone } of objectsOf(model).filter(({ isBone }) => isBone)) {
        assertNear(placeOf(model, bone), placeOf(theirs, bone), 0.002 / unit, bone);
      }
      for (const mixer of mixers) mixer.stopAllAction();
    }
  });
}

test("a Z-up file stands as it does with the loader of this version of Three.js", async (t) => {
  for (const count of [1, 2]) {
    const fbx = new Fbx({ up: "z" });
    for (let i = 0; i < count; i++) fbx.joint("top", { parent: fbx.node("base"), translation: [1, 2, 3] });
    const [model, theirs] = await both(t, fbx);
    assert.deepEqual(outline(model), outline(theirs));
    assertNear(placeOf(model, "top"), placeOf(theirs, "top"));
  }
});

test("clips and children come in Three.js's order: small ids first and rising, then the file's order", async (t) => {
  const fbx = new Fbx();
  const ids = [2n ** 40n + 9n, 70n, 2n ** 40n, 50n];
  const nodes = ids.map((id, i) => fbx.node(`node ${i}`, { id }));
  for (const [i, id] of ids.entries()) {
    const layer = fbx.clip(`clip ${i}`, { id: id + 1n });
    layer.animate(nodes[i], "Lcl Translation", { x: line(0, 1), y: line(0, 1), z: line(0, 1) });
  }
  const [model, theirs] = await both(t, fbx);
  assert.deepEqual([outline(model), clipsOf(model)], [outline(theirs), clipsOf(theirs)]);
  assert.deepEqual(
    model.animations.map(({ name }) => name),
    ["clip 3", "clip 1", "clip 0", "clip 2"],
  );
});

test("one group is the root, materials are Phong or Lambert, and only animated namesakes are renamed", async (t) => {
  const fbx = new Fbx({ unit: 2.54 });
  const parent = fbx.node("all");
  fbx.mesh("wall", {
    ...QUAD,
    parent,
    materials: [fbx.material("shiny", { Shininess: 16, DiffuseColor: { type: "Color", values: [0.5, 0, 1] } })],
  });
  fbx.mesh("wall", { ...QUAD, parent, materials: [fbx.material("matt", {}, { shading: "lambert" })] });
  const [model, theirs] = await both(t, fbx);
  assert.deepEqual(outline(model), outline(theirs));
  assert.deepEqual([model.name, model.userData.unitScaleFactor, model.animations], ["all", 2.54, []]);
  const [materials, theirMaterials] = [model, theirs].map(({ children }) => children.map(({ material }) => material));
  assert.deepEqual(
    ...[materials, theirMaterials].map((list) => list.map(({ type, name, side }) => [type, name, side])),
  );
  assertNear([materials[0].shininess, ...materials[0].color], [16, ...theirMaterials[0].color], 1e-4);
});

test("keys keep the file's times, unless trimAnimationClips is set", async () => {
  const fbx = new Fbx();
  fbx
    .clip("late", { start: 2, stop: 3 })
    .animate(fbx.node("box"), "Lcl Translation", { x: { times: [1, 5], values: [0, 40] } });
  fbx.object("AnimationStack", "Take 001", "", { properties: { LocalStart: ticks(1), LocalStop: ticks(4) } });
  fbx.node("other");
  for (const [trimAnimationClips, durations, x] of [
    [false, [5, 0], 0],
    [true, [1, 3], 15],
  ]) {
    const model = await ours(fbx, { trimAnimationClips });
    assert.deepEqual(
      model.animations.map(({ duration }) => duration),
      durations,
    );
    show(model, model.animations[0], 0.5);
    assertNear(placeOf(model, "box")[0], x, 0.1);
  }
});

test("a clip from a file of its own has tracks for what that file keys, still or not, and no others", async () => {
  const motion = new Fbx();
  const shoulder = motion.joint("shoulder", { rotation: [0, 0, 90] });
  motion.clip("raised").animate(shoulder, "Lcl Rotation", { z: line(90, 90) });
  const [model, [clip]] = [await ours(arm().fbx), (await ours(motion)).animations];
  assert.deepEqual(
    clip.tracks.map(({ name }) => name),
    ["shoulder.quaternion"],
  );
  show(model, clip, 0.5);
  assertNear(placeOf(model, "hand"), [0, 150, 0], 1e-3);
});

test("poses are right where Three.js's loader ignores pivots and cubic keys", async () => {
  const fbx = new Fbx();
  const door = fbx.node("door", { properties: { RotationPivot: [100, 0, 0] } });
  fbx.node("frame");
  // With level ends, the curve is 3u² - 2u³.
  fbx.clip("open").animate(door, "Lcl Rotation", { z: { ...line(0, 180), flags: 0x408, data: [0, 0] } });
  const model = await ours(fbx);
  show(model, model.animations[0], 0.25);
  const angle = Math.PI * (3 / 16 - 2 / 64);
  assertNear(placeOf(model, "door"), [100 - 100 * Math.cos(angle), -100 * Math.sin(angle), 0], 0.1);
});

test("load() fetches the file, tells the manager, and leaves a registered kind of image to its handler", async (t) => {
  const fbx = new Fbx();
  const maps = {
    DiffuseColor: fbx.texture("art\\wall.DDS", { properties: { Scaling: [2, 3, 1] } }),
    NormalMap: fbx.texture("gone.png"),
  };
  fbx.mesh("wall", { ...QUAD, materials: [fbx.material("paint", {}, { maps })] });
  const server = createServer(({ url }, response) => {
    const isModel = url === "/models/wall.fbx";
    response.writeHead(isModel ? 200 : 404).end(isModel ? fbx.binary() : "");
  });
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  t.after(() => server.close().closeAllConnections());
  const folder = `http://127.0.0.1:${server.address().port}/models/`;
  const handler = {
    path: "",
    setPath(path) {
      this.path = path;
    },
    load(url) {
      return Object.assign(new Texture(), { userData: { url: this.path + url } });
    },
  };
  const manager = new LoadingManager().addHandler(/\.dds$/i, handler);
  const done = new Promise((resolve) => Object.assign(manager, { onLoad: resolve }));
  const warnings = [];
  const loader = Object.assign(new FBXLoader(manager), { onWarning: ({ message }) => warnings.push(message) });
  const { map } = (await loader.setPath(folder).loadAsync("wall.fbx")).children[0].material;
  await done;
  assert.deepEqual([map.userData.url, map.repeat.toArray(), handler.path], [`${folder}wall.DDS`, [2, 3], ""]);
  assert.match(warnings.join(), /^the image "gone.png"[^"]*$/);
  await assert.rejects(loader.loadAsync("missing.fbx"), /404/);
});

test("parse() says what to use, and a bad file is a RigreelError", async () => {
  assert.throws(() => new FBXLoader().parse(new ArrayBuffer(0)), /parseAsync/);
  await assert.rejects(ours(characterBytes.subarray(0, 9000)), { name: "RigreelError", code: "TRUNCATED" });
});

test("a looser tolerance takes fewer keys, and a wrong one is named", async () => {
  const keysOf = ({ animations }) => animations[0].tracks.reduce((sum, { times }) => sum + times.length, 0);
  const [fine, coarse] = [await ours(characterBytes), await ours(characterBytes, { tolerance: 20 })].map(keysOf);
  assert.ok(coarse < fine, `${coarse} and ${fine} keys`);
  await assert.rejects(ours(characterBytes, { tolerance: 0 }), { name: "RangeError", message: /tolerance/ });
});
