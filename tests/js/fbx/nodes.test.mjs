import assert from "node:assert/strict";
import { test } from "node:test";
import { createScene } from "rigreel";
import { codesOf, item, line, worldMatrix, worldPosition } from "../support/core.mjs";
import { describeScene } from "../support/describe-scene.mjs";
import { near, open } from "../support/fbx-checks.mjs";
import { Fbx, QUAD, translationMatrix } from "../support/fbx-writer.mjs";

test("Z-up inches and Y-up centimetres give the same world, in metres", async (t) => {
  // Right, up and front in metres. The hip turns a quarter about the up axis, which takes right to back.
  const styles = [
    { up: "y", unit: 1, place: (r, u, f) => [r, u, f].map((meters) => meters * 100), axis: "y" },
    { up: "z", unit: 2.54, place: (r, u, f) => [r, -f, u].map((meters) => meters / 0.0254), axis: "z" },
  ];
  for (const { up, unit, place, axis } of styles) {
    const fbx = new Fbx({ up, unit });
    const hip = fbx.joint("hip", { translation: place(0, 1, 0.25) });
    fbx.joint("hand", { parent: hip, translation: place(0.5, 0.2, 0), properties: { InheritType: 2 } });
    const body = fbx.mesh("body", {
      points: [place(1, 1, 0.25), place(0, 2, 0), place(0, 0, 0)],
      polygons: [[0, 1, 2]],
    });
    fbx.skin(body, [{ bone: hip, points: [0, 1, 2], bind: translationMatrix(...place(0, 1, 0.25)) }]);
    fbx.clip("turn").animate(hip, "Lcl Rotation", { [axis]: line(0, 90) });

    const scene = await open(t, fbx, { space: "gltf" });
    const pose = scene.createPose();
    near(worldPosition(pose, "hand"), [0.5, 1.2, 0.25]);
    near(worldPosition(pose.sample(0, 1), "hand"), [0, 1.2, -0.25]);
    near(item(pose.deform(scene.nodes.indexOf("body")).positions, 0, 3), [0, 1, -0.75]);
  }
});

test("pivots, offsets and fixed rotations", async (t) => {
  const fbx = new Fbx();
  const pivots = {
    RotationPivot: [1, 0, 0],
    RotationOffset: [0, 0, 5],
    ScalingPivot: [0, 1, 0],
    ScalingOffset: [3, 0, 0],
  };
  fbx.node("pivoted", { rotation: [0, 0, 90], scale: [2, 2, 2], properties: pivots });
  fbx.node("fixed", { properties: { PreRotation: [0, 0, 120], PostRotation: [0, 0, 30] } });
  fbx.node("inactive", { properties: { PreRotation: [0, 0, 120], RotationActive: false } });
  const pose = (await open(t, fbx)).createPose();
  // (3, 0, 0) + (0, 1, 0) - (0, 2, 0) - (1, 0, 0) = (2, -1, 0), which turns to (1, 2, 0).
  near(worldPosition(pose, "pivoted"), [2, 2, 5]);
  near(worldMatrix(pose, "fixed").slice(0, 3), [0, 1, 0]);
  near(worldMatrix(pose, "inactive").slice(0, 3), [1, 0, 0]);
});

test("the first letter of a rotation order acts first", async (t) => {
  const fbx = new Fbx();
  fbx.node("xyz", { rotation: [90, 90, 0] });
  fbx.node("zyx", { rotation: [90, 90, 0], properties: { RotationOrder: 5 } });
  const pose = (await open(t, fbx)).createPose();
  near(worldMatrix(pose, "xyz").slice(0, 3), [0, 0, -1]);
  near(worldMatrix(pose, "zyx").slice(0, 3), [0, 1, 0]);
});

test("inherit modes, and a template that supplies one", async (t) => {
  const fbx = new Fbx({ templates: { Model: ["FbxNode", { InheritType: 0 }] } });
  const parent = fbx.node("parent", { scale: [2, 3, 4] });
  const child = { parent, translation: [1, 1, 1], rotation: [0, 0, 90] };
  fbx.node("own axes", child);
  fbx.node("matrix", { ...child, properties: { InheritType: 1 } });
  fbx.node("skips", { ...child, properties: { InheritType: 2 } });
  const scene = await open(t, fbx);
  assert.deepEqual(scene.nodes.inheritModes.slice(1), ["along-own-axes", "matrix", "skip-parent"]);
  const remade = await createScene({ nodes: describeScene(scene, 0, []).nodes });
  t.after(() => remade.dispose());
  for (const pose of [scene.createPose(), remade.createPose()]) {
    for (const [name, length] of Object.entries({ "own axes": 2, matrix: 3, skips: 1 })) {
      near(worldMatrix(pose, name).slice(0, 3), [0, length, 0]);
      near(worldPosition(pose, name), [2, 3, 4]);
    }
  }
});

test("a geometric transform moves the mesh and not the children", async (t) => {
  const fbx = new Fbx();
  const box = fbx.mesh("box", {
    ...QUAD,
    properties: { GeometricTranslation: [0, 0, 3], GeometricScaling: [2, 2, 2] },
  });
  fbx.node("child", { parent: box });
  const pose = (await open(t, fbx)).createPose();
  near(item(pose.deform(0).positions, 2, 3), [2, 2, 3]);
  near(worldPosition(pose, "child"), [0, 0, 0]);
});

test("the last parent among the objects wins, and a repeated id means the first object", async (t) => {
  const fbx = new Fbx();
  const [a, b] = [fbx.node("a"), fbx.node("b")];
  fbx.node("impostor", { id: b.id });
  fbx.connect(fbx.node("child", { parent: b }), a);
  const { nodes } = await open(t, fbx);
  assert.equal(nodes.names[nodes.parents[nodes.indexOf("child")]], "b");
});

test("each node has its kind, and motion alone is an ordinary file", async (t) => {
  const fbx = new Fbx();
  fbx.clip("take").animate(fbx.joint("joint"), "Lcl Translation", { y: line(0, 4) });
  const motion = await open(t, fbx);
  assert.deepEqual([motion.meshes, motion.warnings], [[], []]);
  near(worldPosition(motion.createPose().sample(0, 0.5), "joint"), [0, 2, 0]);
  fbx.node("empty");
  fbx.mesh("mesh", QUAD);
  fbx.camera("camera", {});
  fbx.light("light", {});
  const { nodes } = await open(t, fbx);
  assert.deepEqual(nodes.kinds, nodes.names);
});

test("a hierarchy 10,000 deep loads and samples, children first in the file", async (t) => {
  const fbx = new Fbx();
  const chain = Array.from({ length: 10000 }, (_, i) => fbx.node(`n${i}`, { translation: [1, 0, 0] }));
  for (let i = 1; i < chain.length; i++) fbx.connect(chain[i - 1], chain[i]);
  fbx.clip("rise").animate(chain.at(-1), "Lcl Translation", { x: 1, y: line(0, 2) });
  near(worldPosition((await open(t, fbx)).createPose().sample(0, 0.5), "n0"), [10000, 1, 0]);
});

test("user properties of every type, at rest and animated", async (t) => {
  const fbx = new Fbx();
  const user = { speed: 0.1, label: "a\nb", on: true, tint: [1, 0.5, 0], gear: { type: "enum", values: [1, "a~b~c"] } };
  const node = fbx.node("node", { user, properties: { builtIn: 3 } });
  fbx
    .clip("change")
    .animate(node, "speed", line(0, 10))
    .animate(node, "on", line(1, 0))
    .animate(node, "gear", line(0, 3))
    .animate(node, "tint", { x: 1, y: line(0, 1) });
  const scene = await open(t, fbx);
  assert.deepEqual(scene.nodes.attributes(0), { ...user, gear: 1 });
  const now = scene.createPose().sample(0, 0.5).attributes(0);
  assert.deepEqual(now, { speed: 5, label: "a\nb", on: false, tint: [1, 0.5, 0], gear: 1 });
});

test("each unsupported kind gives one warning that names its objects", async (t) => {
  const fbx = new Fbx();
  for (const name of ["vase", "rail"]) fbx.connect(fbx.object("Geometry", "", "NurbsSurface"), fbx.node(name));
  fbx.connect(fbx.object("Deformer", "", "VertexCacheDeformer"), fbx.mesh("flag", QUAD).geometry);
  fbx.object("Constraint", "aim", "Aim");
  const scene = await open(t, fbx);
  const codes = ["FBX_NURBS_UNSUPPORTED", "FBX_GEOMETRY_CACHE_UNSUPPORTED", "FBX_CONSTRAINT_UNSUPPORTED"];
  assert.deepEqual(codesOf(scene), codes);
  const names = scene.warnings.map(({ message }) => message.split(": ")[1]);
  assert.deepEqual(names, ['"vase", "rail"', '"flag"', '"aim"']);
});
