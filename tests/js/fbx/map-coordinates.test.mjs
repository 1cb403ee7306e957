// Models at map coordinates, where 32-bit numbers are half a metre apart. The files are in centimetres.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, codesOf, line, open, worldPosition } from "../support/core.mjs";
import { Fbx, translationMatrix } from "../support/fbx-writer.mjs";

const SITE = [50000017.3, 540000023.7, 11.1];
const BACK = SITE.map((value) => -value);
const TRIANGLE = [0, 0, 0, 10, 0, 0, 0, 10, 0];
const metres = (centimetres) => centimetres.map((value) => value / 100);
const atSite = (points) => points.map((value, i) => value + SITE[i % 3]);
const slab = (points, options) => ({ points, polygons: [[0, 1, 2]], ...options });
const drawn = (scene, name, pose = scene.createPose()) => pose.deform(scene.nodes.indexOf(name)).positions;

const WAYS_BACK = {
  "its own node": (fbx) => fbx.mesh("slab", slab(atSite(TRIANGLE), { translation: BACK })),
  "a geometric transform": (fbx) =>
    fbx.mesh("slab", slab(atSite(TRIANGLE), { properties: { GeometricTranslation: BACK } })),
  "a grandparent": (fbx) => {
    const parent = fbx.node("storey", { parent: fbx.node("site", { translation: BACK }) });
    fbx.mesh("slab", slab(atSite(TRIANGLE), { parent }));
  },
  "a parent that cancels its translation": (fbx) =>
    fbx.mesh("slab", slab(TRIANGLE, { translation: SITE, parent: fbx.node("site", { translation: BACK }) })),
  "the bind matrix of a skin": (fbx) =>
    fbx.skin(fbx.mesh("slab", slab(atSite(TRIANGLE))), [
      { bone: fbx.joint("joint"), points: [0, 1, 2], bind: translationMatrix(...SITE) },
    ]),
};
for (const [way, write] of Object.entries(WAYS_BACK)) {
  test(`a 10 cm triangle keeps its shape and place when ${way} brings it back`, async (t) => {
    const fbx = new Fbx();
    write(fbx);
    for (const file of [fbx.binary(), fbx.ascii()]) {
      assertNear(drawn(await open(t, file), "slab"), metres(TRIANGLE), 1e-6);
      assert.deepEqual(codesOf(await open(t, file, { space: "source" })), ["FBX_FAR_FROM_ORIGIN"]);
    }
  });
}

test("a site that is turned and scaled about a far pivot keeps its parts, and a door in it still swings", async (t) => {
  const fbx = new Fbx();
  const properties = { RotationPivot: SITE, ScalingPivot: SITE };
  const site = fbx.node("site", { translation: BACK, rotation: [0, 0, 12.3456789], scale: [2, 2, 2], properties });
  fbx.mesh("slab", slab(atSite(TRIANGLE), { parent: site }));
  const door = fbx.node("door", { parent: site, translation: atSite([300, 0, 0]) });
  fbx.node("handle", { parent: door, translation: [50, 0, 0] });
  fbx.clip("open").animate(door, "Lcl Rotation", { z: line(0, 90) });
  const scene = await open(t, fbx);
  const [cos, sin] = [Math.cos, Math.sin].map((f) => 2 * f((12.3456789 * Math.PI) / 180));
  const placed = (x, y) => [cos * x - sin * y, sin * x + cos * y, 0];
  assertNear(drawn(scene, "slab"), [...placed(0, 0), ...placed(0.1, 0), ...placed(0, 0.1)], 1e-5);
  assertNear(worldPosition(scene.createPose().sample(0, 1), "handle"), placed(3, 0.5), 1e-5);
  assert.deepEqual(codesOf(scene), ["FBX_FAR_FROM_ORIGIN"]);
  assert.match(scene.warnings[0].message, /origins are moved.*"site"/);
});

test("a model that stays far away keeps its shape in its points, and gives a warning", async (t) => {
  const fbx = new Fbx();
  fbx.mesh("slab", slab(atSite(TRIANGLE)));
  const scene = await open(t, fbx);
  const { positions } = scene.meshes[0];
  assertNear(
    positions.map((value, i) => value - positions[i % 3]),
    metres(TRIANGLE),
    1e-6,
  );
  assertNear(drawn(scene, "slab"), metres(atSite(TRIANGLE)), 0.75);
  assert.deepEqual(codesOf(scene), ["FBX_FAR_FROM_ORIGIN"]);
  assert.match(scene.warnings[0].message, /precision.*"slab"/);
});

test("an animated origin stays where the file has it, with a warning", async (t) => {
  const fbx = new Fbx();
  const site = fbx.node("site", { translation: BACK });
  fbx.node("crane", { parent: site, translation: SITE });
  fbx.clip("lift").animate(site, "Lcl Translation", { x: BACK[0], y: BACK[1], z: line(0, 100) });
  const scene = await open(t, fbx);
  assertNear(worldPosition(scene.createPose(), "site"), metres(BACK), 0.75);
  assert.match(scene.warnings[0].message, /precision.*"site"/);
});

test("a sky dome and a distant sun give no warning", async (t) => {
  const fbx = new Fbx();
  fbx.mesh("sky", slab([-5e6, 0, 0, 5e6, 0, 0, 0, 5e6, 0]));
  fbx.light("sun", { LightType: 1 }, { translation: SITE });
  assert.deepEqual((await open(t, fbx)).warnings, []);
});
