// What a pose says of nodes, as pixels.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cellCenter, GRID_SIDE, grid, painted, Set3d } from "../../js/support/three-scenes.mjs";
import { strip } from "../../js/support/three-skins.mjs";
import { BACKENDS, BLACK, BLUE, GREEN, RED, useBrowser, WHITE } from "./support.mjs";

const { open, run, draw, at, thereAndBack } = useBrowser();

test("transforms, parents, deletion, own visibility, mesh swaps and layers", async () => {
  const set = new Set3d();
  const [red, green, blue] = [set.unlit([1, 0, 0]), set.unlit([0, 1, 0]), set.unlit([0, 0, 1])];
  set.change("X", { Node: set.tile("mover", [-1.5, 1.5], red) }, -1.5, -0.5);
  const [left, right] = [0.5, 1.5].map((x) => set.add("nodes", { Location: [x, 1.5, 0] }));
  set.change("Parent", { Node: set.tile("adopted", [0, 0], green, { Parent: left }) }, left, right);
  for (const [x, channel, before] of [
    [-1.5, "Delete", false],
    [0.5, "Visible", true],
  ]) {
    const Node = set.tile(channel, [x, 0.5], red);
    set.change(channel, { Node }, before, !before).tile("child", [1, 0], blue, { Parent: Node });
  }
  const small = set.square(0.25);
  set.change("Mesh", { Node: set.tile("swapped", [-1.5, -0.5], red, { Mesh: small }) }, small, set.square(1));
  const layers = [green, blue].map((Material) => set.add("layers", { Material }));
  set.change("Layer", { Node: set.tile("by layer", [-1.5, -1.5]) }, ...layers);
  set.change("Layer", { Node: set.tile("own", [-0.5, -1.5], red) }, ...layers);

  await open("webgl", set);
  const [first, second] = await thereAndBack();
  const cases = [
    [-1.5, 1.5, RED, BLACK],
    [-0.5, 1.5, BLACK, RED],
    [0.5, 1.5, GREEN, BLACK],
    [1.5, 1.5, BLACK, GREEN],
    [-1.5, 0.5, RED, BLACK],
    [-0.5, 0.5, BLUE, BLACK],
    [0.5, 0.5, RED, BLACK],
    [1.5, 0.5, BLUE, BLUE],
    [-1.2, -0.2, BLACK, RED],
    [-1.5, -1.5, GREEN, BLUE],
    [-0.5, -1.5, RED, RED],
  ];
  for (const [x, y, before, after] of cases) {
    first.expect(x, y, before);
    second.expect(x, y, after);
  }
});

for (const backend of BACKENDS) {
  test(`${backend}: instanced and merged nodes keep their facing, and can be hidden one by one`, async () => {
    await open(backend, grid());
    const empty = (picture) =>
      Array.from({ length: GRID_SIDE ** 2 }, (_, cell) => cell).filter(
        (cell) => picture.at(...cellCenter(cell))[cell % 2] < 200,
      );
    const [first, second] = await thereAndBack();
    assert.deepEqual(empty(first), []);
    assert.deepEqual(empty(second), [5]);
    assert.ok((await run(() => view.playback.group.children.length)) < 20);

    await run(() => void view.playback.setNodeVisible("cell 42", false).setNodeVisible("cell 43", false));
    assert.deepEqual(empty(await draw()), [42, 43]);
    await run(() => void view.playback.setNodeVisible(42, true).setNodeVisible(43, true).setLayerVisible("top", false));
    assert.deepEqual(
      empty(await draw()),
      Array.from({ length: GRID_SIDE }, (_, i) => 380 + i),
    );
    await run(() => void view.playback.setLayerVisible("top", true));
    assert.equal(first.count(await draw()), 0);
    await run(() => view.lookFrom([0, 0, -10]));
    assert.equal((await draw()).count(), 0, "back faces show");
  });

  test(`${backend}: lines, points and labels`, async () => {
    const set = new Set3d();
    const line = set.add("meshes", { positions: [-2, 0, 0, 2, 0, 0], MeshType: "LineList" });
    set.change("Visible", { Node: set.tile("line", [0, 1.53], set.lit([0, 1, 0]), { Mesh: line }) }, true, false);
    const cloud = set.add("meshes", {
      positions: [-1, 0, 0, 1, 0, 0],
      colors: [1, 0, 0, 1, 0, 0, 1, 1],
      MeshType: "PointList",
    });
    const Node = set.tile("points", [0, 0.75], set.lit([1, 1, 1], { Shader: "PointCloud" }), { Mesh: cloud });
    set.change("Material", { Node, Name: "PointSize" }, 2, 8);
    const Text = set.add("texts", { Value: "█\n.", Size: 0.8, Material: set.lit([1, 1, 1]) });
    set.change("Visible", { Node: set.add("nodes", { Text, Location: [0, -1, 0] }) }, true, false);

    await open(backend, set);
    const [first, second] = await thereAndBack();
    first.expect(1, 1.53, GREEN).expect(-1, 0.75, RED).expect(-0.8, 0.75, BLACK);
    first.expect(0, -0.55, WHITE, 30).expect(0, -1.3, BLACK, 40).expect(0.25, -1.2, BLACK, 0);
    second.expect(-0.8, 0.75, RED).expect(1.2, 0.95, BLUE);
    assert.equal(second.count(), 2 * 8 * 8);
  });

  test(`${backend}: a mesh that a zero scale flattens is lit like any other`, async () => {
    const set = new Set3d({ UseDefaultLighting: true });
    const red = set.lit([1, 0, 0]);
    set.tile("whole", [-1.5, 1], red);
    for (const x of [-0.5, 0.5]) set.tile("flat", [x, 1], red, { Scale: [0.9, 0.9, 0] });
    const Parent = set.add("nodes", { Scale: [1, 1, 0] });
    set.tile("under a flat parent", [0, -1], red, { Parent, Rotation: [0.3, 0.3, 0], Mesh: set.square(0.8) });
    await open(backend, set);
    const picture = await at(0);
    const lit = picture.at(-1.5, 1);
    assert.ok(lit[0] > 100, `${lit}`);
    picture.expect(-0.5, 1, lit, 6).expect(0.5, 1, lit, 6).expect(0, -1, lit, 6);
  });

  test(`${backend}: a billboard turns alone, and a decal covers the surface that it lies on`, async () => {
    const set = new Set3d();
    const [red, green, blue] = [set.unlit([1, 0, 0]), set.unlit([0, 1, 0]), set.unlit([0, 0, 1])];
    const Node = set.tile("billboard", [-1, 1], red, { Rotation: [0, Math.PI / 2, 0] });
    set.tile("child", [0, -1], green, { Parent: Node });
    set.change("IsBillboard", { Node }, false, true);
    set.change("IsDecal", { Node: set.tile("decal", [1, -1, -1e-6], blue) }, false, true);
    set.tile("wall", [1, -1, 1e-6], green);
    await open(backend, set);
    const [first, second] = await thereAndBack();
    first.expect(-1.3, 1.3, BLACK).expect(1, -1, GREEN);
    second.expect(-1.3, 1.3, RED).expect(-1.3, 0.3, BLACK).expect(1, -1, BLUE);
    const writesDepth = () => view.playback.seek(1).group.getObjectByName("decal").material.depthWrite;
    assert.equal(await run(writesDepth), false);
  });
}

for (const backend of BACKENDS) {
  // WebGPURenderer compiles each round's shaders anew, which takes seconds on a CPU.
  const rounds = backend === "webgl" ? 50 : 2;
  test(`${backend}: ${rounds} rounds of create, seek and dispose give all memory back`, async () => {
    const set = grid();
    const Texture = set.texture(painted(() => [255, 0, 0, 128]));
    const Node = set.tile("swapped", [0, 0], set.lit([1, 1, 1], { Texture }), {
      Text: set.add("texts", { Value: "a" }),
    });
    set.change("Mesh", { Node }, set.square(), set.add("meshes", { positions: [0, 0, 0], MeshType: "PointList" }));
    set.properties.ShowDefaultFloor = true;
    set.add("lights", { Node, CastsShadows: true });
    for (const file of [set, strip(), strip({ type: "DualQuaternion" })]) {
      await open(backend, file);
      const [start, during, end] = await run(async (rounds) => {
        const { renderer, three, camera } = view;
        const { load } = await import("rigreel");
        const scene = await load(await (await fetch("/scene.bin")).arrayBuffer());
        const world = new view.THREE.Scene();
        const memory = () => ({ ...renderer.info.memory });
        // A playback of another copy of the file keeps the shaders compiled, and shares nothing else.
        for (const time of [0, 1]) await view.draw(view.playback.seek(time));
        const readings = [memory()];
        for (let round = 0; round < rounds; round++) {
          const playback = await view.createPlayback(scene, { three });
          world.add(playback.group);
          for (const time of [0, 1]) renderer.render(playback.seek(time) && world, camera);
          readings[1] = memory();
          playback.dispose();
        }
        scene.dispose();
        return [...readings, memory()];
      }, rounds);
      assert.ok(during.geometries > start.geometries && during.textures > start.textures);
      assert.deepEqual(end, start);
    }
  });
}
