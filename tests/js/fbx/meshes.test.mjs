import assert from "node:assert/strict";
import { test } from "node:test";
import { codesOf, item, line } from "../support/core.mjs";
import { near, open } from "../support/fbx-checks.mjs";
import { Fbx, QUAD, translationMatrix } from "../support/fbx-writer.mjs";

async function meshOf(t, options, materials = () => []) {
  const fbx = new Fbx();
  fbx.mesh("mesh", { ...options, materials: materials(fbx) });
  return (await open(t, fbx)).meshes[0];
}

/** The signed areas of the triangles, seen from +Z. */
function areas({ positions, indices }) {
  return Array.from({ length: indices.length / 3 }, (_, i) => {
    const [a, b, c] = item(indices, i, 3).map((vertex) => item(positions, vertex, 3));
    return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
  });
}

const OUTLINES = {
  dart: [[0, 0, 2, 1, 4, 0, 2, 3], 4],
  "L with a corner along a side": [[0, 0, 1, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2], 3],
  "square with a bridged hole": [[0, 0, 4, 0, 4, 4, 0, 4, 0, 0, 1, 1, 1, 3, 3, 3, 3, 1, 1, 1], 12],
};
for (const [name, [outline, area]] of Object.entries(OUTLINES)) {
  test(`a ${name} is covered exactly, from whichever corner it starts`, async (t) => {
    const count = outline.length / 2;
    const points = outline.flatMap((value, i) => (i % 2 ? [value, 0] : [value]));
    for (let start = 0; start < count; start++) {
      const polygons = [Array.from({ length: count }, (_, i) => (start + i) % count)];
      const parts = areas(await meshOf(t, { points, polygons }));
      assert.equal(parts.length, count - 2);
      assert.ok(Math.min(...parts) >= 0);
      near(
        parts.reduce((a, b) => a + b),
        area,
      );
    }
  });
}

// Two unit squares at right angles, facing +Z and +X, that share the edge from point 1 to point 2.
const FOLD = {
  points: [...QUAD.points, 1, 0, -1, 1, 1, -1],
  polygons: [
    [0, 1, 2, 3],
    [1, 4, 5, 2],
  ],
};
const valuesAt = (mesh, array, point, size) =>
  [...mesh.sourceVertices.keys()].filter((v) => mesh.sourceVertices[v] === point).flatMap((v) => item(array, v, size));

test("missing normals follow the smoothing", async (t) => {
  const [hard, soft] = [
    [0, 0, 1, 1, 0, 0],
    [Math.SQRT1_2, 0, Math.SQRT1_2],
  ];
  const byEdge = (values) => ({ smoothing: { values, mapping: "ByEdge" }, edges: [0, 1] });
  const cases = [
    [{}, hard],
    [{ smoothing: [0, 0] }, hard],
    [{ smoothing: [0, 2] }, soft],
  ];
  for (const [options, expected] of [...cases, [byEdge([0, 1]), soft], [byEdge([1, 0]), hard]]) {
    const mesh = await meshOf(t, { ...FOLD, ...options });
    near(valuesAt(mesh, mesh.normals, 1, 3), expected);
  }
});

test("every mapping reaches its corners, and equal corners share a vertex", async (t) => {
  const mesh = await meshOf(t, {
    ...FOLD,
    normals: { values: [0, 0, 5], mapping: "AllSame" },
    colors: { values: [1, 0, 0, 1, 0, 1, 0, 0.5], mapping: "ByVertice", index: [1, 0, -1] },
    uvSets: [
      { values: [0, 0, 1, 1, 1, 1], index: [0, 1, 0, 0, 2, 0, 0, 1], name: "corners" },
      { values: [7, 7, 7, 7], mapping: "ByPolygon", name: "polygons" },
    ],
  });
  assert.deepEqual([...mesh.sourceVertices], [0, 1, 2, 3, 4, 5, 2]);
  assert.deepEqual(mesh.uvSetNames, ["corners", "polygons"]);
  near(valuesAt(mesh, mesh.uvs[0], 2, 2), [0, 0, 1, 1]);
  near(item(mesh.uvs[1], 5, 2), [7, 7]);
  near(item(mesh.normals, 6, 3), [0, 0, 1]);
  near(item(mesh.colors, 1, 4), [1, 0, 0, 1]);
  near(item(mesh.colors, 4, 4), [0, 1, 0, 0.5]);
});

test("stored tangents take their handedness from the binormals", async (t) => {
  const same = (values) => ({ values, mapping: "AllSame" });
  for (const side of [1, -1]) {
    const mesh = await meshOf(t, { ...QUAD, tangents: same([0, 2, 0]), binormals: same([-side, 0, 0]) });
    near(item(mesh.tangents, 0, 4), [0, 1, 0, side]);
  }
});

test("tangents are computed only for a normal map, from its UV set", async (t) => {
  assert.equal((await meshOf(t, QUAD)).tangents, undefined);
  const uvSets = [QUAD.uvs, { values: [0, 0, 0, 1, 1, 1, 1, 0], name: "swapped" }];
  const bumpy = (UVSet) => (fbx) => [
    fbx.material("bumpy", {}, { maps: { NormalMap: fbx.texture("n.png", { properties: { UVSet } }) } }),
  ];
  near(item((await meshOf(t, { ...QUAD, uvSets }, bumpy("default"))).tangents, 0, 4), [1, 0, 0, 1]);
  near(item((await meshOf(t, { ...QUAD, uvSets }, bumpy("swapped"))).tangents, 0, 4), [0, 1, 0, -1]);
});

test("instances share a mesh and have their own materials", async (t) => {
  const fbx = new Fbx();
  const [a, b, c] = ["a", "b", "c"].map((name) => fbx.material(name, {}));
  const polygons = [[0, 1], ...FOLD.polygons, [0, 1, 2]];
  const { geometry } = fbx.mesh("first", { ...FOLD, polygons, slots: [0, 1, 9, 1], materials: [a, b] });
  fbx.mesh("second", { geometry, materials: [c] });
  const scene = await open(t, fbx);
  assert.deepEqual([...scene.nodes.meshes], [0, 0]);
  assert.deepEqual([...scene.nodes.materials(1)], [2, 1]);
  assert.deepEqual(scene.meshes[0].parts, [
    { start: 0, count: 6, slot: 0 },
    { start: 6, count: 9, slot: 1 },
  ]);
});

/** Where the points of a quad at x = 10 go, when `bind` skins it to a bone at y = 5 that has turned about Z. */
async function skinned(t, bind, degrees = 90) {
  const fbx = new Fbx();
  const mesh = fbx.mesh("mesh", { ...QUAD, translation: [10, 0, 0] });
  const bone = fbx.joint("bone", { translation: [0, 5, 0] });
  bind(fbx, mesh, bone);
  fbx.clip("turn").animate(bone, "Lcl Rotation", { z: line(0, degrees) });
  const scene = await open(t, fbx);
  const { positions } = scene.createPose().sample(0, 1).deform(0);
  return { scene, point: (index) => item(positions, index, 3) };
}
const TRANSFORM = translationMatrix(10, -5, 0);

test("weights are normalised, idle joints kept, and unweighted points follow the mesh", async (t) => {
  const { scene, point } = await skinned(t, (fbx, mesh, bone) => {
    const clusters = [{ bone, points: [0, 99], weights: [0.25, 1], transform: TRANSFORM }, { bone: fbx.joint("idle") }];
    fbx.skin(mesh, [...clusters, { points: [1] }]);
    fbx.skin(mesh, [{ bone, points: [1] }]);
  });
  near([...point(0), ...point(1)], [5, 15, 0, 11, 0, 0]);
  assert.deepEqual([...scene.meshes[0].skin.joints], [1, 2, 0]);
  assert.deepEqual(codesOf(scene), ["FBX_SECOND_SKIN_IGNORED"]);
});

test("missing bind matrices come from the bind pose, else from the rest pose", async (t) => {
  const unbound = (fbx, mesh, bone) => fbx.skin(mesh, [{ bone, points: [0], transform: null }]);
  const posed = await skinned(t, (fbx, mesh, bone) => {
    unbound(fbx, mesh, bone);
    fbx.bindPose([[bone, translationMatrix(0, 2, 0)]]);
  });
  near(posed.point(0), [2, 15, 0]);
  const resting = await skinned(t, unbound);
  near(resting.point(0), [5, 15, 0]);
  assert.deepEqual([codesOf(posed.scene), codesOf(resting.scene)], [[], ["FBX_BIND_POSE_MISSING"]]);
});

test("a singular or non-finite bind matrix gives a warning and no NaN", async (t) => {
  for (const transform of [TRANSFORM.with(0, 0), TRANSFORM.with(5, NaN)]) {
    const cluster = { points: [0], transform, bind: translationMatrix(0, 5, 0) };
    const { scene, point } = await skinned(t, (fbx, mesh, bone) => fbx.skin(mesh, [{ bone, ...cluster }]));
    near(point(0), [5, 15, 0]);
    assert.deepEqual(codesOf(scene), ["FBX_BIND_MATRIX_SINGULAR"]);
  }
});

test("linear, dual-quaternion and blended skins", async (t) => {
  // Half of a quarter turn about the bone takes (10, -5) to the chord's middle, or along the arc.
  const [chord, arc] = [
    [7.5, 2.5],
    [15 * Math.SQRT1_2, 5 * Math.SQRT1_2],
  ];
  for (const [options, share] of [
    [{}, 0],
    [{ type: "DualQuaternion" }, 1],
    [{ type: "Blend", shares: [0.25] }, 0.25],
  ]) {
    const { point } = await skinned(t, (fbx, mesh, bone) => {
      const bones = [bone, fbx.joint("still", { translation: [0, 5, 0] })];
      fbx.skin(
        mesh,
        bones.map((bone) => ({ bone, points: [0], transform: TRANSFORM })),
        options,
      );
    });
    const [x, y] = chord.map((value, i) => value + (arc[i] - value) * share);
    near(point(0), [x, y + 5, 0]);
  }
});

test("blend shapes play through their in-betweens", async (t) => {
  const fbx = new Fbx();
  const shapes = [
    { points: [2], offsets: [0, 0, 8] },
    { points: [2, 99], offsets: [4, 0, 0, 1, 1, 1], fullPercent: 50 },
  ];
  fbx.clip("smile").animate(fbx.morph(fbx.mesh("face", QUAD), "smile", shapes, 25), "DeformPercent", line(0, 100));
  const scene = await open(t, fbx);
  const pose = scene.createPose();
  near(item(pose.deform(0).positions, 2, 3), [3, 1, 0]);
  near(item(pose.sample(0, 0.75).deform(0).positions, 2, 3), [3, 1, 4]);
  near(pose.morphWeights(0), [0.75]);
  assert.deepEqual(scene.clips[0].tracks[0].target, { kind: "mesh", index: 0, slot: 0 });
});

test("Blender's FullWeights scale each offset", async (t) => {
  const fbx = new Fbx({ creator: "Blender (stable FBX IO) - 4.2.0 - 5.1.0" });
  fbx.morph(fbx.mesh("face", QUAD), "key", [{ points: [0], offsets: [0, 0, 8], fullPercent: 25 }], 100);
  near(item((await open(t, fbx)).createPose().deform(0).positions, 0, 3), [0, 0, 2]);
});

test("motionOnly reads no mesh and no image, not even a damaged one", async (t) => {
  const fbx = new Fbx();
  const texture = fbx.texture("a.png", { bytes: Uint8Array.of(1) });
  const materials = [fbx.material("paint", {}, { maps: { DiffuseColor: texture } })];
  fbx.mesh("mesh", { points: [], polygons: [[0, 1, 2]], materials });
  const scene = await open(t, fbx, { motionOnly: true });
  assert.deepEqual(
    [scene.meshes, scene.nodes.meshes[0], scene.textures[0].bytes, scene.warnings],
    [[], -1, undefined, []],
  );
});
