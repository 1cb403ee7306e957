import assert from "node:assert/strict";
import { test } from "node:test";
import { Vector3 } from "three";
import { nested, paint } from "../support/demo3d-writer.mjs";
import { near, open } from "../support/fbx-checks.mjs";

const { PI, SQRT1_2, sin } = Math;
const sceneOf = (t, type, P) => open(t, nested({ C: [{ type, P }] }));

/** The volume that the triangles enclose, seen from a point off every axis so that a missing face shows. */
function volumeOf({ positions, normals, indices, uvs }) {
  assert.ok(uvs[0].every((value) => value >= 0 && value <= 1));
  let volume = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const corners = [...indices.subarray(i, i + 3)];
    const [a, b, c] = corners.map((v) => new Vector3().fromArray(positions, v * 3).addScalar(0.37));
    const face = b.sub(a).cross(c.sub(a));
    volume += a.dot(face) / 6;
    for (const v of corners) assert.ok(new Vector3().fromArray(normals, v * 3).dot(face) > 0.8 * face.length());
  }
  return volume;
}

/** The area of a fan of equal triangles of radius 1. */
const fan = (steps, angle) => (steps * sin(angle / steps)) / 2;
const DISC = fan(32, 2 * PI);
const LID = { Visible: 1, Thickness: 0.5 };
const TUBE = { Width: 4, Height: 2, Depth: 3, Thickness: 0.5 };

// Each is a type, its properties, its bounds and its volume.
const SHAPES = [
  ["BoxVisual", {}, [-0.5, -0.5, -0.5, 0.5, 0.5, 0.5], 1],
  ["BoxVisual", { Width: 2, Height: 3, Depth: 4 }, [-1, -1.5, -2, 1, 1.5, 2], 24],
  ["WedgeVisual", { Width: 2, Height: 3, Length: 4 }, [-1, -1.5, -2, 1, 1.5, 2], 12],
  ["CylinderVisual", { Radius: 2, Length: 3 }, [-2, -1.5, -2, 2, 1.5, 2], DISC * 4 * 3],
  ["CylinderVisual", { Radius: 2, InnerRadius: 1 }, [-2, -0.5, -2, 2, 0.5, 2], DISC * 3],
  ["CylinderVisual", { Radius: 1, RadiusRatio: 0, ConeRatio: 2 }, [-2, -0.5, -2, 2, 0.5, 2], (DISC * 4) / 3],
  ["CylinderVisual", { Radius: 1, StartAngle: 90, Angle: 90 }, [0, -0.5, -1, 1, 0.5, 0], fan(32, PI / 2)],
  ["BoxTubeVisual", TUBE, [-2, -1, -1.5, 2, 1, 1.5], (12 - 6) * 2],
  ["BoxTubeVisual", { ...TUBE, EndYmax: LID, EndYmin: { Visible: 0 } }, [-2, -1, -1.5, 2, 1, 1.5], 12 + 6 * 0.5],
  [
    "BoxTubeVisual",
    { ...TUBE, CornerXminZmax: { Radius: 1 } },
    [-2, -1, -1.5, 2, 1, 1.5],
    (6 - 0.75 * (1 - DISC / 4)) * 2,
  ],
  ["ContainerVisual", { Width: 4, Height: 2, Depth: 3, Thickness: 0.5 }, [-2, -1, -1.5, 2, 1, 1.5], 24 - 6 * 1.5],
  // Two frustums: h (A + a + sqrt(A a)) / 3.
  [
    "ContainerVisual",
    { Width: 4, Height: 2, Depth: 4, Thickness: 0.5, BaseRatio: 0.5 },
    [-2, -1, -2, 2, 1, 2],
    (2 * 28 - 1.5 * 13) / 3,
  ],
  ["StraightBeltConveyor", {}, [0, -0.06, -0.25, 2, 0, 0.25], 0.06],
  [
    "StraightBeltConveyor",
    { Length: 5, Width: 2, StartPadding: 1, EndPadding: 0.5, LeftPadding: 0.5, BeltDiameter: 1 },
    [1, -1, -1, 4.5, 0, 0.5],
    5.25,
  ],
  [
    "StraightBeltConveyor",
    { BeltLength: 4, Length: 9, UseBeltCenterHeight: 1, BeltCenterHeight: 2, BeltCapEnd: "Cylinder" },
    [0, -2, -0.25, 4, 0, 0.25],
    (6 + DISC / 2) / 2,
  ],
  [
    "StraightBeltConveyor",
    { CenterVisible: 0, LeftSide: {}, RightSide: { SideVisible: 0 } },
    [0, -0.06, 0.25, 2, 0.05, 0.28],
    2 * 0.11 * 0.03,
  ],
  ["CurveBeltConveyor", {}, [0, -0.06, -1, 1, 0, 0], fan(6, PI / 2) * 0.75 * 0.06],
  [
    "CurveBeltConveyor",
    { Angle: -45, InnerRadius: 1, Width: 1, CenterDiameter: 1 },
    [SQRT1_2, -1, 0, 2, 0, 2 * SQRT1_2],
    fan(4, PI / 4) * 3,
  ],
];

for (const [type, properties, bounds, volume] of SHAPES) {
  test(`${type} ${JSON.stringify(properties)} is a closed solid of the right size`, async (t) => {
    const [mesh] = (await sceneOf(t, type, properties)).meshes;
    near([...mesh.bounds.min, ...mesh.bounds.max, volumeOf(mesh)], [...bounds, volume]);
  });
}

test("a sphere is round and smooth", async (t) => {
  const [mesh] = (await sceneOf(t, "SphereVisual", { Radius: 2 })).meshes;
  near(
    mesh.positions,
    mesh.normals.map((value) => 2 * value),
  );
  near(volumeOf(mesh), (4 / 3) * PI * 8, 0.02);
});

test("a wedge is tall at -z", async (t) => {
  const [{ positions }] = (await sceneOf(t, "WedgeVisual", {})).meshes;
  assert.deepEqual([...new Set(positions.filter((_, i) => i % 3 === 2 && positions[i - 1] > 0))], [-0.5]);
});

test("a picture is an unlit quad whose image is upright from -z", async (t) => {
  const scene = await sceneOf(t, "ImportedImageVisual", { WidthScale: 4, HeightScale: 2 });
  const [{ positions, normals, uvs }] = scene.meshes;
  for (let v = 0; v < 4; v++) {
    near(
      [...uvs[0].slice(v * 2, v * 2 + 2), normals[v * 3 + 2]],
      [positions[v * 3] / 4 + 0.5, 0.5 - positions[v * 3 + 1] / 2, -1],
    );
  }
  assert.equal(scene.createPose().material(0, 0).shading, "unlit");
});

test("a belt's surface, sides and rails have their own materials", async (t) => {
  const properties = { SurfaceMaterial: paint(0), SurfaceSideMaterial: paint(51), RightSide: { Material: paint(255) } };
  for (const type of ["StraightBeltConveyor", "CurveBeltConveyor"]) {
    const scene = await sceneOf(t, type, properties);
    near(
      scene.meshes[0].parts.map(({ slot }) => scene.createPose().material(0, slot).color[2]),
      [0, 0.2, 1],
    );
  }
});

test("absurd dimensions cost no more than ordinary ones", async (t) => {
  for (const size of [0, -1, 1e-30, 3e38]) {
    const names = [
      "Width",
      "Height",
      "Depth",
      "Length",
      "Radius",
      "InnerRadius",
      "Thickness",
      "Angle",
      "Slices",
      "StepAngle",
    ];
    const P = Object.fromEntries(names.map((name) => [name, size]));
    const { meshes } = await open(t, nested({ C: [...SHAPES, ["SphereVisual"]].map(([type]) => ({ type, P })) }));
    assert.ok(meshes.every(({ positions }) => positions.length < 3 * 4000));
  }
});
