// The Three.js binding as stock tools and other libraries use it, in Node.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { test } from "node:test";
import { createPlayback, RigreelLoader } from "rigreel/three";
import * as THREE from "three";
import { flatModel } from "../support/demo3d-writer.mjs";
import { near, open } from "../support/fbx-checks.mjs";
import { Fbx, QUAD } from "../support/fbx-writer.mjs";
import { grid, Set3d } from "../support/three-scenes.mjs";

async function play(t, file) {
  const playback = await createPlayback(await open(t, file, { space: "gltf" }));
  t.after(() => playback.dispose());
  return playback;
}

function boundsOf(object) {
  const { min, max } = new THREE.Box3().setFromObject(object);
  return [...min, ...max];
}

test("Box3 follows the group as it is scaled and moved, with no matrix update in between", async (t) => {
  const { group } = await play(t, grid().bytes());
  near(boundsOf(group), [-2, -2, 0, 2, 2, 0]);
  group.scale.setScalar(0.5);
  group.position.x = 10;
  near(boundsOf(group), [9, -1, 0, 11, 1, 0]);
});

/** Serves `answer(path)` on loopback until the test ends, and gives the address. */
async function serve(t, answer) {
  // FileLoader reports its progress with this class, which Node lacks.
  globalThis.ProgressEvent ??= Event;
  const server = createServer(({ url }, response) => response.end(answer(url)));
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test("the loader's result survives what React Three Fiber's useLoader does to it", async (t) => {
  const playback = await new RigreelLoader().loadAsync(await serve(t, () => grid().bytes()));
  t.after(() => playback.dispose());
  const graph = { nodes: {}, materials: {} };
  playback.scene.traverse((object) => Object.assign(graph.nodes, { [object.name]: object }));
  assert.equal(Object.assign(playback, graph).seek(1).time, 1);
});

test("an abort ends its own loads of an address, and no others", async (t) => {
  const address = await serve(t, () => grid().bytes());
  const [first, second, third] = [new RigreelLoader(), new RigreelLoader(), new RigreelLoader()];
  const loads = [first, second, third].map((loader) => loader.loadAsync(address));
  third.abort();
  loads.push(first.abort().loadAsync(address));
  const outcomes = await Promise.allSettled(loads);
  for (const { value } of outcomes) value?.dispose();
  assert.deepEqual(
    outcomes.map(({ status, reason }) => reason?.name ?? status),
    ["AbortError", "fulfilled", "AbortError", "fulfilled"],
  );
});

test("a manager's abort ends its loads", { skip: !new THREE.LoadingManager().abort }, async (t) => {
  const address = await serve(t, () => grid().bytes());
  const manager = new THREE.LoadingManager();
  const managed = new RigreelLoader(manager).loadAsync(address);
  manager.abort();
  await assert.rejects(managed, { name: "AbortError" });
});

const IMAGE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0, 0);

test("the loader does not take a server's index page for a missing image", async (t) => {
  const fbx = new Fbx();
  const maps = { DiffuseColor: fbx.texture("maps/a.png"), NormalMap: fbx.texture("b.png") };
  fbx.mesh("square", { ...QUAD, materials: [fbx.material("paint", {}, { maps })] });
  const files = { "/a.fbx": fbx.binary(), "/a.png": IMAGE };
  const address = await serve(t, (path) => files[path] ?? "<!DOCTYPE html><title>App</title>");
  const playback = await new RigreelLoader().loadAsync(`${address}/a.fbx`);
  t.after(() => playback.dispose());
  assert.deepEqual(
    playback.scene.textures.map(({ bytes }) => bytes),
    [IMAGE, undefined],
  );
});

for (const [name, bytes, mesh, expected] of [
  ["are kept in Node, which decodes no image", IMAGE, QUAD, 1],
  ["are dropped when the image is missing", undefined, QUAD, 0],
  ["are dropped on a mesh without UVs", IMAGE, { ...QUAD, uvs: undefined }, 0],
]) {
  test(`the factors of emission and metalness maps ${name}`, async (t) => {
    const fbx = new Fbx({ creator: "Blender (stable FBX IO) - 3.4.1 - 4.37.1" });
    const maps = { EmissiveColor: fbx.texture("a.png", { bytes }), ReflectionFactor: fbx.texture("b.png", { bytes }) };
    fbx.mesh("square", { ...mesh, materials: [fbx.material("paint", {}, { maps })] });
    const { emissive, metalness } = (await play(t, fbx)).group.getObjectByName("square").material;
    near([...emissive, metalness], Array(4).fill(expected));
  });
}

test("a Demo3D label hangs from its node, is centred on it, or by default stands on it", async (t) => {
  const sides = { Top: -1, Center: 0, Bottom: 1, default: 1 };
  const visuals = Object.keys(sides).map((N) => ({
    type: "TextVisual",
    N,
    P: { Text: "Dock\n4", LineHeight: 0.5, ...(N !== "default" && { VerticalAlign: N }) },
  }));
  const { group } = await play(t, flatModel(visuals));
  for (const [name, side] of Object.entries(sides)) {
    const [, bottom, , , top] = boundsOf(group.getObjectByName(name));
    // Half of two lines, each 1.2 font heights.
    near((bottom + top) / 2, side * 0.6);
  }
});

test("building a large scene lets other tasks run, and playbacks built side by side share geometry", async (t) => {
  const scene = await open(t, grid().bytes(), { space: "gltf" });
  let [clock, isBuilt] = [0, false];
  t.mock.method(performance, "now", () => 5 * clock++);
  const builds = Promise.all([createPlayback(scene), createPlayback(scene)]).finally(() => {
    isBuilt = true;
  });
  await new Promise(setImmediate);
  assert.equal(isBuilt, false);
  const [first, second] = (await builds).map((playback) => {
    t.after(() => playback.dispose());
    return playback.group.children.filter(({ isMesh, name }) => isMesh && name !== "floor");
  });
  assert.ok(first.length > 0 && first.every(({ geometry }, at) => geometry === second[at].geometry));
});

test("disposing the scene while its playback is being built rejects", async (t) => {
  const scene = await open(t, grid().bytes());
  let clock = 0;
  t.mock.method(performance, "now", () => 5 * clock++);
  const build = createPlayback(scene);
  setImmediate(() => scene.dispose());
  await assert.rejects(build, /disposed/);
});

test("building takes one pose, with lights, a floor and merged nodes too", async (t) => {
  const set = grid();
  const lit = new Fbx();
  lit.mesh("square", QUAD);
  lit
    .clip("slide")
    .animate(lit.light("sun", { LightType: 1 }), "Lcl Translation", { x: { times: [0, 1], values: [0, 1] } });
  for (const file of [set.bytes(), new Set3d({ ShowDefaultFloor: true }).bytes(), lit]) {
    const scene = await open(t, file);
    const { mock } = t.mock.method(scene, "createPose");
    (await createPlayback(scene)).dispose();
    assert.equal(mock.callCount(), 1);
  }
});

test("a disposed pose is refused, and leaves the picture as it was", async (t) => {
  const playback = await play(t, grid().bytes());
  const [unseen, shown] = [playback.scene.createPose(), playback.scene.createPose()];
  playback.show(shown);
  for (const pose of [unseen, shown]) pose.dispose();
  const uses = {
    show: [unseen],
    setHighlight: [0, "red"],
    setMaterial: [0, new THREE.MeshBasicMaterial()],
    setNodeVisible: [0, false],
    attach: [0, new THREE.Group()],
  };
  for (const [method, values] of Object.entries(uses)) {
    assert.throws(
      () => playback[method](...values),
      new RegExp(`${method}.. cannot draw a pose that has been disposed`),
    );
  }
  near(boundsOf(playback.seek(0).group), [-2, -2, 0, 2, 2, 0]);
});

test("attach() refuses what would hold itself", async (t) => {
  const playback = await play(t, grid().bytes());
  for (const object of [playback.group, new THREE.Scene().add(playback.group)]) {
    assert.throws(() => playback.attach(0, object), { name: "RangeError", message: /object must not be/ });
  }
});

test("the floor is drawn, but does not count in the group's box", async (t) => {
  const set = new Set3d({ ShowDefaultFloor: true });
  set.tile("tile", [0, 1], set.lit([1, 0, 0]));
  const { group } = await play(t, set.bytes());
  assert.equal(group.getObjectByName("floor").visible, true);
  near(boundsOf(group), [-0.5, 0.5, 0, 0.5, 1.5, 0]);
});

test("cloning the group says how to get a second copy", async (t) => {
  const { group } = await play(t, grid().bytes());
  assert.throws(() => group.clone(), /cannot be cloned: call createPlayback/);
});

test("the loader takes the same name with another image extension, after the name itself", async (t) => {
  const fbx = new Fbx();
  const maps = { DiffuseColor: fbx.texture("maps/wall.TGA"), NormalMap: fbx.texture("maps/bump.tif") };
  fbx.mesh("square", { ...QUAD, materials: [fbx.material("paint", {}, { maps })] });
  const other = IMAGE.with(-1, 1);
  const files = { "/a.fbx": fbx.binary(), "/wall.png": IMAGE, "/maps/bump.png": IMAGE, "/bump.tif": other };
  const address = await serve(t, (path) => files[path] ?? "<html>");
  const playback = await new RigreelLoader().loadAsync(`${address}/a.fbx`);
  t.after(() => playback.dispose());
  assert.deepEqual(
    playback.scene.textures.map(({ bytes }) => bytes),
    [IMAGE, other],
  );
});
