// A crowd in Node: where rays find its characters, and what it refuses.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { createCrowdPlayback } from "rigreel/three";
import * as THREE from "three";
import { near, open } from "../support/fbx-checks.mjs";
import { Fbx, QUAD } from "../support/fbx-writer.mjs";
import { Set3d } from "../support/three-scenes.mjs";
import { figure, strip } from "../support/three-skins.mjs";

async function gather(t, file, options) {
  const crowd = await createCrowdPlayback(await open(t, file, { space: "gltf" }), options);
  t.after(() => crowd.dispose());
  return crowd;
}

/** The character, the node and the joint there. */
function pick(crowd, x, y) {
  crowd.group.updateMatrixWorld();
  const [hit] = new THREE.Raycaster(new THREE.Vector3(x, y, 9), new THREE.Vector3(0, 0, -1)).intersectObject(
    crowd.group,
  );
  const { names } = crowd.scene.nodes;
  return hit && [crowd.characterAt(hit), names[crowd.nodeAt(hit)], names[crowd.nodeAt(hit, { joint: true })]];
}

const at = (x, y) => new THREE.Matrix4().makeTranslation(x, y, 0);
const meshesOf = ({ group }) => group.getObjectsByProperty("isMesh", true);

test("each character has its own place, clip, time and fade, with all of its meshes", async (t) => {
  const crowd = await gather(t, figure(), { count: 4, clips: ["rise", "slide"] });
  for (let i = 0; i < 4; i++) crowd.setMatrixAt(i, at(0, 10 * i));
  crowd.clips.set([0, 0, 1, 0]);
  crowd.times.set([0, 0.5, 1, 1]);
  [crowd.nextClips[3], crowd.nextTimes[3], crowd.fades[3]] = [1, 1, 0.25];
  crowd.update().group.position.x = 100;
  assert.deepEqual(pick(crowd, 100.2, 0.5), [0, "body", "left"]);
  assert.deepEqual(pick(crowd, 102.5, 0.4), [0, "flag", "flag"]);
  assert.deepEqual(pick(crowd, 100.8, 11.3), [1, "body", "right"]);
  assert.deepEqual([pick(crowd, 101.5, 11.1), pick(crowd, 101.5, 10.9)], [[1, "shield", "shield"], undefined]);
  assert.deepEqual([pick(crowd, 105.1, 20.5), pick(crowd, 103.9, 20.5)], [[2, "shield", "shield"], undefined]);
  // Three quarters of a rise by 2, and a quarter of a slide by 4.
  assert.deepEqual([pick(crowd, 102.05, 32.45), pick(crowd, 102.05, 32.55)], [[3, "shield", "shield"], undefined]);
  assert.deepEqual(
    meshesOf(crowd).map(({ name }) => name),
    ["white", "green"],
  );
});

test("a slanting ray finds a character's triangle, and names it as the geometry does", async (t) => {
  const crowd = await gather(t, figure(), { count: 1 });
  crowd.group.updateMatrixWorld();
  for (const from of [
    [5, 0, 1],
    [0, -4, 1],
    [-1, 2, 3],
  ]) {
    const [origin, target] = [new THREE.Vector3(...from), new THREE.Vector3(1.2, 0.7, 0)];
    const hits = new THREE.Raycaster(origin, target.clone().sub(origin).normalize()).intersectObject(crowd.group);
    assert.equal(hits.length, 1);
    const [{ point, face, faceIndex, object }] = hits;
    near([...point], [...target]);
    assert.deepEqual(
      [...object.geometry.index.array.slice(faceIndex * 3, faceIndex * 3 + 3)],
      [face.a, face.b, face.c],
    );
  }
});

test("bounds hold the visible characters, and neither a hidden one nor one at NaN", async (t) => {
  const crowd = await gather(t, figure(), { count: 4 });
  crowd
    .setMatrixAt(1, at(0, 5).scale(new THREE.Vector3(2, 2, 2)))
    .setMatrixAt(2, at(50, 0))
    .setMatrixAt(3, at(Number.NaN, 0));
  crowd.visible[2] = 0;
  crowd.update();
  for (const precise of [false, true]) {
    const { min, max } = new THREE.Box3().setFromObject(crowd.group, precise);
    near([...min, ...max], [0, 0, 0, 6, 7, 0]);
  }
  assert.equal(pick(crowd, 50.5, 0.4), undefined);
});

test("a mirrored character is picked from its front, and takes draw calls only while there is one", async (t) => {
  const crowd = await gather(t, figure(), { count: 2 });
  for (const mesh of meshesOf(crowd)) mesh.castShadow = false;
  crowd.setMatrixAt(1, at(-1, 5).scale(new THREE.Vector3(-1, 1, 1))).update();
  const material = new THREE.MeshBasicMaterial({ name: "mine" });
  crowd.replaceMaterial("white", material).replaceMaterial("green", new THREE.MeshBasicMaterial());
  assert.deepEqual(pick(crowd, -1.2, 5.5), [1, "body", "left"]);
  assert.deepEqual(pick(crowd, -3.5, 5.4), [1, "flag", "flag"]);
  assert.deepEqual(pick(crowd, 0.2, 0.5), [0, "body", "left"]);
  assert.deepEqual(
    meshesOf(crowd).map((mesh) => [mesh.material === material, mesh.castShadow]),
    [true, false, true, false].map((isMine) => [isMine, false]),
  );
  crowd.visible[0] = 0;
  crowd.update();
  for (const precise of [false, true]) {
    const { min, max } = new THREE.Box3().setFromObject(crowd.group, precise);
    near([...min, ...max], [-4, 5, 0, -1, 6, 0]);
  }
  assert.equal(meshesOf(crowd.setMatrixAt(1, at(0, 0)).update()).length, 2);
  crowd.visible[1] = 0;
  assert.ok(new THREE.Box3().setFromObject(crowd.update().group, true).isEmpty());
});

test("a crowd starts with the default clip, and what has no material takes the host's", async (t) => {
  const fbx = new Fbx({ unit: 100 });
  const square = fbx.mesh("square", QUAD);
  fbx.clip("Take 001");
  fbx.clip("slide").animate(square, "Lcl Translation", { x: { times: [0, 1], values: [10, 20] } });
  const crowd = await gather(t, fbx, { count: 2 });
  assert.deepEqual([...crowd.clips, ...crowd.nextClips], [1, 1, 1, 1]);
  near(new THREE.Box3().setFromObject(crowd.group).min.x, 10 + crowd.scene.meshes[0].bounds.min[0]);
  const material = new THREE.MeshBasicMaterial();
  assert.equal(meshesOf(crowd.replaceMaterial(-1, material))[0].material, material);
  assert.deepEqual([...(await gather(t, fbx, { count: 1, clips: ["Take 001", "slide"] })).clips], [0]);
});

test("the bundled character takes one object for each of its materials", async (t) => {
  const crowd = await gather(t, await readFile(new URL("../../../examples/assets/character.fbx", import.meta.url)), {
    count: 500,
  });
  assert.equal(meshesOf(crowd).length, crowd.scene.materials.length);
  const triangles = meshesOf(crowd).reduce((sum, { geometry }) => sum + geometry.index.count, 0);
  assert.deepEqual([triangles, crowd.warnings], [crowd.scene.meshes[0].indices.length, []]);
});

test("a crowd warns of what it does not play", async (t) => {
  const set = new Set3d();
  const Node = set.tile("lamp", [0, 0], set.lit([1, 0, 0]));
  set.change("Visible", { Node }, true, false).change("Material", { Node, Name: "Luminosity" }, 0, 1);
  set.tile("wire", [0, 0], [], { Mesh: set.add("meshes", { positions: [0, 0, 0, 1, 0, 0], MeshType: "LineList" }) });
  const { warnings } = await gather(t, set.bytes(), { count: 1 });
  assert.deepEqual(
    warnings.map(({ code, message }) => `${code} ${message}`),
    [
      'CROWD_INCOMPLETE A crowd draws no lines, points or labels: "wire"',
      'CROWD_INCOMPLETE A crowd shows or hides these nodes as at rest: "lamp"',
      'CROWD_INCOMPLETE A crowd does not animate the materials of: "lamp"',
    ],
  );
});

test("a crowd refuses a small file whose nodes multiply one mesh past a million triangles", async (t) => {
  const fbx = strip({ rows: 5001 });
  for (let copy = 0; copy < 100; copy++) fbx.mesh("copy", { geometry: fbx.strip.geometry });
  await assert.rejects(gather(t, fbx, { count: 1 }), { name: "RangeError", message: /triangles .* has 1010000$/ });
});

test("a crowd's wrong arguments are named, and a disposed one refuses", async (t) => {
  const crowd = await gather(t, figure(), { count: 2 });
  const { scene } = crowd;
  await assert.rejects(createCrowdPlayback(scene), { name: "TypeError", message: /options/ });
  await assert.rejects(createCrowdPlayback(scene, {}), { name: "TypeError", message: /count/ });
  for (const count of [0, 1.5, Number.NaN, 1e9]) {
    await assert.rejects(createCrowdPlayback(scene, { count }), { name: "RangeError", message: /count/ });
  }
  await assert.rejects(createCrowdPlayback(scene, { count: 1, clips: ["nope"] }), {
    name: "RangeError",
    message: /"nope"/,
  });
  await assert.rejects(createCrowdPlayback(await open(t, new Set3d().bytes()), { count: 1 }), /no triangles/);
  assert.throws(() => crowd.setMatrixAt(2, at(0, 0)), { name: "RangeError", message: /character/ });
  assert.throws(() => crowd.setMatrixAt("0", at(0, 0)), { name: "TypeError", message: /character .*"0"/ });
  assert.throws(() => crowd.setColorAt(0, new THREE.Color(0, Number.NaN, 0)), { name: "TypeError", message: /color/ });
  assert.throws(() => crowd.nodeAt({ object: crowd.group }, true), { name: "TypeError", message: /options/ });
  assert.throws(() => crowd.setMatrixAt(0, [1]), { name: "TypeError", message: /matrix/ });
  assert.throws(() => crowd.setColorAt(0, {}), { name: "TypeError", message: /color/ });
  assert.throws(() => crowd.replaceMaterial("nope", null), { name: "RangeError", message: /material "nope"/ });
  crowd.times[1] = Number.NaN;
  assert.throws(() => crowd.update(), { name: "RangeError", message: /times\[1\]/ });
  crowd.dispose();
  assert.throws(() => crowd.update(), /disposed crowd/);
});
