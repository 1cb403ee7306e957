// What a host changes about a playback, and how long a playback lives, in Node.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { createPlayback } from "rigreel/three";
import * as THREE from "three";
import { near, open } from "../support/fbx-checks.mjs";
import { Fbx, QUAD } from "../support/fbx-writer.mjs";
import { cellCenter, GRID_SIDE, grid } from "../support/three-scenes.mjs";
import { figure } from "../support/three-skins.mjs";

async function play(t, file, options) {
  const playback = await createPlayback(await open(t, file, { space: "gltf" }), options);
  t.after(() => playback.dispose());
  return playback;
}

/** The material that draws each cell of grid(). */
function cellMaterials({ group }) {
  group.updateMatrixWorld();
  return Array.from({ length: GRID_SIDE ** 2 }, (_, cell) => {
    const [x, y] = cellCenter(cell);
    const ray = new THREE.Raycaster(new THREE.Vector3(x + 0.02, y + 0.04, 9), new THREE.Vector3(0, 0, -1));
    const [{ object, face }] = ray.intersectObject(group);
    return [object.material].flat()[Array.isArray(object.material) ? face.materialIndex : 0];
  });
}

const cellsWhere = (materials, test) => [...materials.keys()].filter((cell) => test(materials[cell], cell));

test("setMaterial() changes just its nodes, instanced or merged, and null brings the batches back", async (t) => {
  const playback = await play(t, grid().bytes());
  const [before, objects] = [cellMaterials(playback), playback.group.children.length];
  const mine = new THREE.MeshBasicMaterial();
  mine.addEventListener("dispose", () => assert.fail("the host's material was disposed"));
  playback.setMaterial("cell 42", mine).setMaterial([43, "cell 47"], mine).seek(1).seek(0);
  const changed = cellMaterials(playback);
  assert.deepEqual(
    cellsWhere(changed, (material, cell) => material !== before[cell]),
    [42, 43, 47],
  );
  assert.deepEqual(
    cellsWhere(changed, (material) => material === mine),
    [42, 43, 47],
  );
  playback.setMaterial([42, 43, 47], null);
  assert.deepEqual(
    cellsWhere(cellMaterials(playback), (material, cell) => material !== before[cell]),
    [],
  );
  assert.equal(playback.group.children.length, objects);
  playback.setMaterial(1, mine).dispose();
});

test("highlights tint just their nodes, and a colour that is no longer used frees its materials", async (t) => {
  const playback = await play(t, grid().bytes());
  const blue = () => cellsWhere(cellMaterials(playback), ({ color, emissive }) => color.b > 0.5 && emissive.b > 0);
  playback.setHighlight([42, 43], "blue").setHighlight(99, 0x0000ff);
  assert.deepEqual(blue(), [42, 43, 99]);
  playback.setHighlight(43, null);
  assert.deepEqual(blue(), [42, 99]);
  let disposals = 0;
  for (const cell of [42, 99]) cellMaterials(playback)[cell].addEventListener("dispose", () => disposals++);
  playback.clearHighlights();
  assert.deepEqual([blue(), disposals], [[], 2]);
});

test("a highlighted material goes on being animated", async (t) => {
  const fbx = new Fbx();
  const paint = fbx.material("paint", { DiffuseColor: [0, 0, 0] });
  fbx.mesh("square", { ...QUAD, materials: [paint] });
  fbx.clip("fade").animate(paint, "DiffuseColor", { x: { times: [0, 1], values: [0, 1] } });
  const playback = (await play(t, fbx)).setHighlight("square", "blue");
  const colorAt = (time) => playback.seek(time).group.getObjectByName("square").material.color.toArray();
  near([...colorAt(0), ...colorAt(1)], [0, 0, 0.7, 0.3, 0, 0.7]);
});

test("a wrong material, colour, node or option is named, and changes nothing", async (t) => {
  const playback = await play(t, grid().bytes());
  const objects = playback.group.children.length;
  assert.throws(() => playback.setMaterial(0, {}), { name: "TypeError", message: /material/ });
  assert.throws(() => playback.setHighlight(0, undefined), { name: "TypeError", message: /color/ });
  assert.throws(() => playback.setHighlight([0, "nope"], "red"), { name: "RangeError", message: /"nope"/ });
  await assert.rejects(createPlayback(playback.scene, { alpha: true }), { name: "RangeError", message: /alpha/ });
  assert.equal(playback.seek(0).group.children.length, objects);
});

test("a playback starts with the first clip that moves something", async (t) => {
  const fbx = new Fbx();
  fbx.clip("Take 001");
  fbx.clip("move").animate(fbx.mesh("square", QUAD), "Lcl Translation", { x: { times: [0, 1], values: [0, 1] } });
  assert.equal((await play(t, fbx)).clip.name, "move");
});

test("world matrices follow a seek, the group, its parent, and what the host hangs below", async (t) => {
  const playback = await play(t, figure(), { clip: "rise" });
  const world = new THREE.Scene().add(playback.group);
  const shield = playback.group.getObjectByName("shield");
  const [badge, held, loose] = [new THREE.Object3D(), new THREE.Object3D(), new THREE.Object3D()];
  const placeOf = (object) => {
    world.updateMatrixWorld();
    return object.matrixWorld.elements.slice(12, 15);
  };
  near(placeOf(shield), [1, 0, 0]);
  playback.seek(0.5);
  near(placeOf(shield), [1, 1, 0]);
  world.position.z = 3;
  near(placeOf(shield), [1, 1, 3]);
  playback.setNodeVisible("shield", false).group.position.x = 10;
  placeOf(shield);
  playback.setNodeVisible("shield", true);
  near(placeOf(shield), [11, 1, 3]);
  shield.add(badge);
  playback.attach("left", held).group.add(loose);
  placeOf(shield);
  for (const object of [badge, held, loose]) object.position.y = 5;
  near([badge, held, loose].flatMap(placeOf), [11, 6, 3, 10, 5, 3, 10, 5, 3]);
});

test("a failure in clean-up hides neither the first error nor the rest of the clean-up", async (t) => {
  const scene = await open(t, figure());
  const playback = await createPlayback(scene);
  const failure = t.mock.method(THREE.Material.prototype, "dispose", () => assert.fail("clean-up"));
  t.mock.method(THREE.Group.prototype, "clear", () => assert.fail("first"));
  await assert.rejects(createPlayback(scene, { clip: "nope" }), { name: "RangeError", message: /"nope"/ });
  assert.throws(() => playback.dispose(), /first/);
  assert.ok(failure.mock.callCount() > 0);
  assert.throws(() => playback.pose.sample(0, 0), /disposed/);
});

function runScript(script) {
  const code = `const { readFileSync } = await import("node:fs");
    const bytes = readFileSync("examples/assets/warehouse.raw3d");
    ${script}`;
  const options = { cwd: new URL("../../../", import.meta.url), encoding: "utf8" };
  return execFileSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", code], options).trim();
}

test("a playback that is dropped without dispose() lets its scene go, though its world lives on", () => {
  const script = `
    const [{ load }, { createPlayback }, { Scene }] = await Promise.all(["rigreel", "rigreel/three", "three"].map((name) => import(name)));
    const world = new Scene();
    async function playOnce() {
      const { scene, group } = await createPlayback(await load(bytes));
      world.add(group).updateMatrixWorld();
      world.remove(group);
      return new WeakRef(scene);
    }
    const scenes = [await playOnce(), await playOnce()];
    for (let round = 0; round < 5; round++) gc(await new Promise((resume) => setTimeout(resume)));
    console.log(scenes.filter((scene) => scene.deref()).length, world.children.length);`;
  assert.equal(runScript(script), "0 0");
});

test("without Symbol.dispose a playback takes the symbol that compilers use", () => {
  const script = `
    globalThis.Symbol = new Proxy((name) => Real(name), { get: (_, key) => key === "dispose" ? undefined : Real[key] });
    const [{ load }, { createPlayback }] = await Promise.all(["rigreel", "rigreel/three"].map((name) => import(name)));
    const playback = await createPlayback(await load(bytes));
    console.log(typeof playback[Real.for("Symbol.dispose")], "undefined" in playback);`;
  assert.equal(runScript(`const Real = Symbol; ${script}`), "function false");
});

test("setClip() finds a bound clip by its name, which may move what no clip of the scene does", async (t) => {
  const rig = () => {
    const fbx = new Fbx({ unit: 100 });
    // Enough still meshes to be merged.
    const tiles = Array.from({ length: 300 }, (_, x) => fbx.mesh(`tile ${x}`, { ...QUAD, translation: [2 * x, 0, 0] }));
    return { fbx, tiles };
  };
  const donor = rig();
  donor.fbx.clip("lift").animate(donor.tiles[7], "Lcl Translation", { y: { times: [0, 1], values: [0, 4] } });
  const playback = await play(t, rig().fbx);
  const bound = playback.scene.bindClip((await open(t, donor.fbx, { space: "gltf" })).clips[0]);
  const top = () => new THREE.Box3().setFromObject(playback.group).max.y;
  assert.equal(playback.setClip("lift").clip, bound);
  near([top(), top(playback.seek(0.5)), top(playback.seek(1))], [1, 3, 5]);
  near(top(playback.mix([{ clip: "lift", time: 1, weight: 0.25 }])), 2);
  const animator = playback.scene.createAnimator();
  animator.play(bound);
  near([top(playback.show(animator.update(0.5))), top(playback.show(animator.update(0.25)))], [3, 4]);
  near(top(playback.setClip(null)), 1);
});
