// Skins in the Three.js binding, in Node: rays, bounds, and what many of them cost.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { createScene } from "rigreel";
import { createPlayback } from "rigreel/three";
import * as THREE from "three";
import { near, open } from "../support/fbx-checks.mjs";
import { Fbx, QUAD } from "../support/fbx-writer.mjs";
import { figure, strip } from "../support/three-skins.mjs";

async function play(t, file, options) {
  const playback = await createPlayback(await open(t, file, { space: "gltf" }), options);
  t.after(() => playback.dispose());
  return playback;
}

function hitAt({ group }, x, y) {
  group.updateMatrixWorld();
  return new THREE.Raycaster(new THREE.Vector3(x, y, 9), new THREE.Vector3(0, 0, -1)).intersectObject(group)[0];
}

test("rays and culling see every vertex where deform() puts it, however it is skinned", async (t) => {
  const strips = fc.record({
    influences: fc.constantFrom(0, 2, 4, 5, 8, 12, 20),
    rows: fc.constantFrom(3, 150),
    type: fc.constantFrom("Linear", "DualQuaternion", "Blend"),
    shares: fc.constant(0.4),
    scale: fc.constantFrom([1, 1, 1], [-1, 1, 1], [2, 2, 2], [1, 2, 0.5]),
    moreMorphs: fc.constantFrom(0, 130),
  });
  const property = fc.asyncProperty(strips, fc.double({ min: 0, max: 1, noNaN: true }), async (options, time) => {
    const playback = (await play(t, strip(options))).seek(time);
    const mesh = playback.group.getObjectByName("strip");
    const { positions } = playback.pose.deform(playback.scene.nodes.indexOf("strip"));
    playback.group.updateMatrixWorld();
    if (mesh.isSkinnedMesh) mesh.computeBoundingSphere();
    for (let vertex = 0; vertex < positions.length / 3; vertex++) {
      const point = mesh.getVertexPosition(vertex, new THREE.Vector3());
      assert.ok(mesh.boundingSphere.containsPoint(point));
      near(point.applyMatrix4(mesh.matrixWorld), positions.subarray(vertex * 3, vertex * 3 + 3), 1e-4);
    }
    const corners = [...mesh.geometry.index.array.slice(-3)];
    const triangle = new THREE.Triangle(
      ...corners.map((vertex) => new THREE.Vector3().fromArray(positions, vertex * 3)),
    );
    const [middle, normal] = [triangle.getMidpoint(new THREE.Vector3()), triangle.getNormal(new THREE.Vector3())];
    const hits = new THREE.Raycaster(middle.clone().sub(normal), normal).intersectObject(mesh);
    assert.ok(hits.some(({ point }) => point.distanceTo(middle) < 1e-4));
    assert.deepEqual(playback.warnings, []);
  });
  await fc.assert(property, { seed: 16, numRuns: 60 });
});

test("shapes follow each pose that is shown, and a host's edit of its weights", async (t) => {
  const playback = await play(t, strip({ influences: 0 }));
  const node = playback.scene.findNode("strip");
  const weights = () => playback.group.getObjectByName("strip").morphTargetInfluences;
  // The morph's two shapes are whole at 50 and 100 percent, and the clip takes it to 80.
  playback.seek(1);
  near(weights(), [0.4, 0.6]);
  const pose = playback.scene.createPose();
  playback.show(pose);
  near(weights(), [0, 0]);
  pose.morphWeights(node)[0] = 0.25;
  playback.show();
  near(weights(), [0.5, 0]);
  playback.seek(1);
  near(weights(), [0.4, 0.6]);
});

test("a morph of one shape is drawn at its own weight, below 0 and above 1 too", async (t) => {
  for (const fullPercent of [100, 50]) {
    const fbx = new Fbx({ unit: 100 });
    const morph = fbx.morph(fbx.mesh("square", QUAD), "bump", [{ points: [0], offsets: [0, 0, 1], fullPercent }]);
    fbx.clip("swell").animate(morph, "DeformPercent", { times: [0, 1], values: [-50, 150] });
    const playback = await play(t, fbx);
    for (const time of [0, 0.25, 0.5, 1]) {
      const square = playback.seek(time).group.getObjectByName("square");
      near(square.getVertexPosition(0, new THREE.Vector3()).z, (200 * time - 50) / fullPercent);
      near(square.morphTargetInfluences, playback.pose.shapeWeights(playback.scene.findNode("square")));
    }
  }
});

test("nodeAt() gives the joint that holds a hit on a skin, and the node for any other", async (t) => {
  const playback = await play(t, figure(), { clip: "rise" });
  playback.seek(1).group.position.x = 10;
  const names = (x, y) =>
    [false, true].map((joint) => playback.scene.nodes.names[playback.nodeAt(hitAt(playback, 10 + x, y), { joint })]);
  // The body is sheared: its middle line runs from (0, 0.5) to (1, 2.5).
  assert.deepEqual(names(0.45, 1.4), ["body", "left"]);
  assert.deepEqual(names(0.55, 1.6), ["body", "right"]);
  assert.deepEqual(names(1.5, 2.5), ["shield", "shield"]);
});

test("a highlight or a material keeps a node's object, so that a hit and the host's settings still hold", async (t) => {
  const playback = await play(t, figure());
  for (const [x, name] of [
    [0.2, "body"],
    [1.5, "shield"],
  ]) {
    const hit = hitAt(playback, x, 0.4);
    const { material } = hit.object;
    const mine = new THREE.MeshBasicMaterial();
    playback.setHighlight(playback.nodeAt(hit), "red");
    assert.ok(hit.object.material.emissive.r > 0);
    playback.setMaterial(playback.nodeAt(hit), mine);
    assert.equal(hit.object.material, mine);
    playback.clearHighlights().setMaterial(playback.nodeAt(hit), null);
    assert.equal(hit.object.material, material);
    assert.equal(playback.group.getObjectByName(name), hit.object);
  }
});

test("skinned lines are deformed on the CPU, with a warning", async (t) => {
  const skin = {
    joints: Int32Array.of(1),
    inverseBindMatrices: Float32Array.from(new THREE.Matrix4().elements),
    influences: { offsets: Uint32Array.of(0, 1, 2), joints: Uint16Array.of(0, 0), weights: Float32Array.of(1, 1) },
  };
  const scene = await createScene({
    nodes: [{ name: "wire", mesh: 0 }, { translation: [0, 3, 0] }],
    meshes: [{ name: "wire", topology: "lines", positions: Float32Array.of(0, 0, 0, 1, 0, 0), skin }],
  });
  const playback = await createPlayback(scene);
  t.after(() => [playback.dispose(), scene.dispose()]);
  near(playback.group.getObjectByName("wire").geometry.attributes.position.array, [0, 3, 0, 1, 3, 0]);
  assert.deepEqual(
    playback.warnings.map(({ code }) => code),
    ["DEFORMED_ON_CPU"],
  );
  assert.match(playback.warnings[0].message, /"wire" is drawn as lines/);
});

test("nodes that share a skinned mesh share its geometry, and none is deformed to fit the lights", async (t) => {
  const fbx = strip({ influences: 8, rows: 300 });
  for (let copy = 0; copy < 50; copy++) fbx.mesh("strip", { geometry: fbx.strip.geometry });
  fbx.light("sun", { LightType: 1 });
  const scene = await open(t, fbx, { space: "gltf" });
  const poses = Object.getPrototypeOf(scene.createPose());
  const spies = ["deform", "bounds"].map((name) => t.mock.method(poses, name));
  const playback = await createPlayback(scene);
  t.after(() => playback.dispose());
  const meshes = playback.group.getObjectsByProperty("name", "strip");
  assert.deepEqual([meshes.length, new Set(meshes.map(({ geometry }) => geometry)).size], [51, 1]);
  assert.deepEqual(
    spies.map(({ mock }) => mock.callCount()),
    [0, 0],
  );
});

test("the work for many nodes of many parts grows with their sum, not their product", async (t) => {
  const fbx = new Fbx();
  const slots = Array.from({ length: 300 }, (_, slot) => slot);
  const materials = slots.map((slot) => fbx.material(`paint ${slot}`, {}));
  const { geometry } = fbx.mesh("first", {
    points: QUAD.points,
    polygons: slots.map(() => [0, 1, 2]),
    slots,
    materials,
  });
  for (const _ of slots) fbx.mesh("copy", { geometry, materials: materials.slice(0, 1) });
  const scene = await open(t, fbx);
  assert.equal(scene.meshes[0].parts.length, 300);
  const { mock } = t.mock.method(scene.nodes, "materials");
  (await createPlayback(scene)).dispose();
  assert.ok(mock.callCount() <= 3 * scene.nodes.count, `${mock.callCount()} look-ups`);
});
