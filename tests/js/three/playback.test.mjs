// The Three.js binding in Node: what it puts in its group, without drawing it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { load } from "rigreel";
import { createPlayback } from "rigreel/three";
import * as THREE from "three";
import { Fbx, QUAD } from "../support/fbx-writer.mjs";
import { cellCenter, GRID_SIDE, grid, Set3d } from "../support/three-scenes.mjs";

const root = new URL("../../../", import.meta.url);
const example = (name) => readFile(new URL(`examples/assets/${name}`, root));

async function play(t, file, options) {
  const scene = await load(file instanceof Set3d ? file.bytes() : file);
  const playback = await createPlayback(scene, { three: THREE, ...options });
  t.after(() => {
    playback.dispose();
    scene.dispose();
  });
  return playback;
}

function pick(playback, [x, y]) {
  playback.group.updateMatrixWorld();
  const [hit] = new THREE.Raycaster(new THREE.Vector3(x, y, 9), new THREE.Vector3(0, 0, -1)).intersectObject(
    playback.group,
  );
  return hit ? playback.nodeAt(hit) : undefined;
}

const drawables = ({ group }) => group.getObjectsByProperty("isMesh", true);

test("importing rigreel loads nothing of Three.js, and rigreel/three nothing of its WebGPU part", () => {
  const hook = `export function resolve(name, context, next) {
    if (name === process.env.BANNED || name.startsWith(process.env.BANNED + "/")) throw new Error("loads " + name);
    return next(name, context);
  }`;
  const importWithout = (BANNED, entry) => {
    const code = `(await import("node:module")).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
      await import("${entry}");`;
    execFileSync(process.execPath, ["--input-type=module", "-e", code], {
      cwd: root,
      env: { ...process.env, BANNED },
      stdio: "pipe",
    });
  };
  importWithout("three", "rigreel");
  importWithout("three/webgpu", "rigreel/three");
  assert.throws(() => importWithout("three", "rigreel/three"), /loads three/);
});

test("a ray finds each instanced and merged node, as they move, go and are hidden", async (t) => {
  const playback = await play(t, grid());
  const cells = Array.from({ length: GRID_SIDE ** 2 }, (_, cell) => cell);
  const picks = () =>
    cells.map((cell) =>
      pick(
        playback,
        cellCenter(cell).map((value, axis) => value + 0.02 * (axis + 1)),
      ),
    );
  const objects = drawables(playback).length;
  assert.deepEqual(picks(), cells);
  playback.seek(1).setNodeVisible(8, false).setNodeVisible(9, false);
  assert.deepEqual(picks(), cells.with(1, 5).with(5, undefined).with(8, undefined).with(9, undefined));
  playback.seek(0).setNodeVisible(8, true).setNodeVisible(9, true);
  assert.deepEqual(picks(), cells);
  assert.equal(drawables(playback).length, objects);
});

test("a host's edit moves a node that no clip moves, and a seek puts it back", async (t) => {
  const playback = await play(t, grid());
  const own = playback.pose;
  const pose = playback.scene.createPose();
  for (const node of [10, 11]) pose.translations.set([node, 0.05, 0], node * 3);
  assert.equal(playback.show(pose.update()).pose, pose);
  assert.deepEqual(
    [[10, 0], [11, 0], cellCenter(10), cellCenter(12)].map((at) => pick(playback, at)),
    [10, 11, undefined, 12],
  );
  assert.equal(playback.seek(0).pose, own);
  assert.deepEqual(
    [[10, 0], [11, 0], cellCenter(10)].map((at) => pick(playback, at)),
    [undefined, undefined, 10],
  );
});

test("hiding a node hides what is below it now, and an attached object follows its node", async (t) => {
  const set = new Set3d();
  const [left, right] = [-5, 5].map((x) => set.add("nodes", { Name: `at ${x}`, Location: [x, 0, 0] }));
  set.change("Parent", { Node: set.tile("load", [0, 0], [], { Parent: left }) }, left, right);
  const playback = await play(t, set);
  const node = playback.scene.nodes.indexOf("load");
  const badge = new THREE.Mesh(new THREE.PlaneGeometry()).translateY(2);
  playback.attach("load", badge).setNodeVisible("at -5", false);
  assert.deepEqual(
    [pick(playback, [-5, 0]), playback.isNodeVisible(node), badge.parent.visible],
    [undefined, false, false],
  );
  playback.seek(1);
  assert.deepEqual([pick(playback, [5, 0]), playback.isNodeVisible(node), badge.parent.visible], [node, true, true]);
  assert.deepEqual(badge.getWorldPosition(new THREE.Vector3()).toArray(), [5, 2, 0]);
  assert.equal(pick(playback, [5, 2]), node);
  playback.detach(badge);
  assert.deepEqual([badge.parent, pick(playback, [5, 2])], [null, undefined]);
});

test("playbacks share geometry, which is released when the last one retires it", async (t) => {
  const set = new Set3d();
  const Mesh = set.square(2);
  set.change("Mesh", { Node: set.tile("swapped", [0, 0], [], { Mesh }) }, Mesh, set.square(3));
  const first = await play(t, set);
  const second = await createPlayback(first.scene);
  const [{ geometry }] = drawables(first);
  assert.equal(drawables(second)[0].geometry, geometry);
  let releases = 0;
  geometry.addEventListener("dispose", () => releases++);
  first.seek(1);
  assert.equal(releases, 0);
  second.dispose();
  assert.equal(releases, 1);
});

test("a character's skin and culling bounds follow any clip", async (t) => {
  const playback = await play(t, await example("character.fbx"), { clip: "Wave" });
  const { scene, pose } = playback;
  const node = scene.nodes.meshes.findIndex((mesh) => mesh >= 0);
  const [mesh] = drawables(playback);
  assert.equal(playback.clip.name, "Wave");
  const vertex = new THREE.Vector3();
  for (const clip of ["WalkForward", 1, scene.inPlace("WalkForward"), null]) {
    playback.setClip(clip, 0.9);
    const expected = scene.createPose();
    const { positions } = (clip === null ? expected : expected.sample(clip, 0.9)).deform(node);
    assert.equal(playback.pose, pose);
    assert.equal(mesh.boundingSphere, null);
    mesh.computeBoundingSphere();
    assert.ok(mesh.boundingSphere.radius < 2);
    for (let index = 0; index < positions.length / 3; index += 7) {
      mesh.getVertexPosition(index, vertex);
      assert.ok(vertex.distanceTo(new THREE.Vector3().fromArray(positions, index * 3)) < 1e-5);
      assert.ok(mesh.boundingSphere.containsPoint(vertex));
    }
  }
});

test("the bundled recording draws each part of each drawn node once, in under a quarter as many objects", async (t) => {
  const playback = await play(t, await example("warehouse.raw3d"));
  const { scene, pose } = playback;
  for (const time of [0, 45, 20, playback.clip.duration, 3]) {
    playback.seek(time);
    const nodes = [...pose.drawn.keys()].filter((node) => pose.drawn[node] && pose.meshes[node] >= 0);
    const sum = (list, count) => list.reduce((total, item) => total + count(item), 0);
    assert.equal(
      sum(drawables(playback), (mesh) => mesh.geometry.index.count * (mesh.count ?? 1)),
      sum(nodes, (node) => scene.meshes[pose.meshes[node]].indices.length),
    );
    assert.ok(drawables(playback).length <= nodes.length / 4, `${drawables(playback).length} for ${nodes.length}`);
  }
});

test("an instance that becomes sheared gets an object of its own", async (t) => {
  const set = grid();
  const Parent = set.add("nodes", { Location: [9, 0, 0] });
  for (const y of [0, 3, 6, 9]) set.tile("turned", [0, y], 0, { Parent, Rotation: [0, 0, 0.7] });
  const playback = await play(t, set.change("SX", { Node: Parent }, 1, 3));
  const apart = (time) => playback.seek(time).group.getObjectsByProperty("name", "turned").length;
  assert.deepEqual([apart(0), apart(1)], [0, 4]);
  assert.equal(playback.scene.nodes.names[pick(playback.seek(1), [10, 0.1])], "turned");
  assert.equal(pick(playback.seek(0), [10, 0.1]), undefined);
});

test("an FBX mesh takes its geometric transform, and its material's animation", async (t) => {
  const fbx = new Fbx({ unit: 100 });
  const paint = fbx.material("paint", { DiffuseColor: [1, 0, 0] });
  fbx.mesh("square", {
    ...QUAD,
    materials: [paint],
    scale: [2, 2, 2],
    properties: { GeometricTranslation: [3, 0, 0] },
  });
  fbx.clip("fade").animate(paint, "DiffuseColor", { z: { times: [0, 1], values: [0, 1] } });
  const playback = await play(t, fbx.binary());
  assert.deepEqual([pick(playback, [7, 0.5]), pick(playback, [3.5, 0.5])], [0, undefined]);
  const colorAt = (time) => drawables(playback.seek(time))[0].material.color.getHexString();
  assert.deepEqual([colorAt(0.2), colorAt(1)], ["000033", "0000ff"]);
});

test("FBX lights in watts are turned down together, and modest ones are left alone", async (t) => {
  const strengths = async (percents) => {
    const fbx = new Fbx();
    fbx.mesh("square", QUAD);
    for (const Intensity of percents) fbx.light("sun", { LightType: 1, Intensity }, { scale: [100, 100, 100] });
    const { group } = await play(t, fbx.binary(), { defaultLight: false });
    return group
      .getObjectsByProperty("isDirectionalLight", true)
      .map(({ intensity }) => (intensity / Math.PI).toFixed(3));
  };
  assert.deepEqual(await strengths([75_000, 25_000]), ["0.750", "0.250"]);
  assert.deepEqual(await strengths([50, 20]), ["0.500", "0.200"]);
});

test("too many lights give one warning", async (t) => {
  const set = new Set3d();
  for (let light = 0; light < 40; light++) set.add("lights", { Node: set.add("nodes"), Type: "Point" });
  const heard = [];
  const playback = await play(t, set, { onWarning: ({ code }) => heard.push(code) });
  assert.equal(playback.seek(1).group.getObjectsByProperty("isPointLight", true).length, 32);
  assert.deepEqual(heard, ["LIGHT_LIMIT_EXCEEDED"]);
});

test("wrong arguments are named and change nothing, and a disposed playback refuses", async (t) => {
  const playback = await play(t, grid());
  const other = await play(t, new Set3d());
  const { scene } = playback.seek(0.5);
  await assert.rejects(createPlayback({}), { name: "TypeError", message: /scene/ });
  await assert.rejects(createPlayback(scene, { three: {} }), { name: "TypeError", message: /three/ });
  await assert.rejects(createPlayback(scene, { parallaxHeightChannel: "x" }), {
    name: "RangeError",
    message: /parallax/,
  });
  await assert.rejects(createPlayback(scene, { clip: "nope" }), { name: "RangeError", message: /clip .*"nope"/ });
  assert.throws(() => playback.seek(Number.NaN), { name: "RangeError", message: /seconds/ });
  assert.throws(() => playback.setClip(other.clip), /clip/);
  assert.throws(() => playback.show(other.pose), { name: "TypeError", message: /pose/ });
  assert.throws(() => playback.setNodeVisible(1.5, false), { name: "RangeError", message: /node .*1.5/ });
  assert.throws(() => playback.setLayerVisible("nope", false), { name: "RangeError", message: /layer "nope"/ });
  assert.throws(() => playback.attach(0, {}), { name: "TypeError", message: /object/ });
  assert.deepEqual([playback.time, playback.clip], [0.5, scene.clips[0]]);
  const world = new THREE.Scene().add(playback.group);
  scene.dispose();
  playback.dispose();
  assert.deepEqual([world.children, playback.group.children], [[], []]);
  assert.throws(() => playback.seek(0), /disposed/);
  await assert.rejects(playback.seekAsync(0), /disposed/);
});

/** A screen whose requests wait until the test answers them, and a second stream that nothing shows. */
async function screen(t) {
  const set = new Set3d();
  for (const Index of [3, 7]) set.add("streams", { Index, Name: `camera ${Index}` });
  set.tile("screen", [0, 0], set.unlit([1, 1, 1], { StreamableTexture: 7 }));
  const requests = [];
  const resolveStreamTexture = (request) => new Promise((answer, fail) => requests.push({ ...request, answer, fail }));
  const playback = await play(t, set, { resolveStreamTexture });
  return { playback, requests, material: drawables(playback)[0].material };
}

test("a stale stream answer never replaces a newer one", async (t) => {
  const { playback, requests, material } = await screen(t);
  const [stale, fresh] = [new THREE.Texture(), new THREE.Texture()];
  const seeks = [playback.seekAsync(1), playback.seekAsync(2)];
  assert.deepEqual(
    requests.map(({ index, time, source, signal }) => [index, time, source.name, signal.aborted]),
    [
      [1, 1, "camera 7", true],
      [1, 2, "camera 7", false],
    ],
  );
  requests[1].answer(fresh);
  assert.deepEqual(await Promise.all(seeks), [false, true]);
  requests[0].answer(stale);
  await new Promise(setImmediate);
  playback.seek(3);
  assert.equal(material.map, fresh);

  fresh.addEventListener("dispose", () => assert.fail("the host's texture was disposed"));
  playback.dispose();
  assert.equal(fresh.version, 0);
});

test("a plain seek or disposal aborts a stream request, even one that then fails", async (t) => {
  const { playback, requests } = await screen(t);
  for (const interrupt of [() => playback.seek(0), () => playback.dispose()]) {
    const seek = playback.seekAsync(1);
    const { signal, fail } = requests.at(-1);
    signal.addEventListener("abort", () => fail(signal.reason));
    interrupt();
    assert.deepEqual([signal.aborted, await seek], [true, false]);
  }
});

test("a stream that fails keeps its image, and one without an answer is cleared with a warning", async (t) => {
  const { playback, requests, material } = await screen(t);
  const seek = (settle) => {
    const result = playback.seekAsync(1);
    settle(requests.at(-1));
    return result;
  };
  const texture = new THREE.Texture();
  await seek(({ answer }) => answer(texture));
  await assert.rejects(
    seek(({ fail }) => fail(new Error("offline"))),
    /offline/,
  );
  await assert.rejects(
    seek(({ answer }) => answer("image.png")),
    TypeError,
  );
  assert.deepEqual([material.map === texture, playback.warnings], [true, []]);
  assert.equal(await seek(({ answer }) => answer(undefined)), true);
  assert.deepEqual([material.map, playback.warnings.map(({ code }) => code)], [null, ["STREAM_TEXTURE_UNAVAILABLE"]]);
});
