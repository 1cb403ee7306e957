import assert from "node:assert/strict";
import { test } from "node:test";
import { codesOf, line } from "../support/core.mjs";
import { near, open, radians } from "../support/fbx-checks.mjs";
import { Fbx } from "../support/fbx-writer.mjs";

// The film is 50.8 by 50.8 mm and the image twice as wide as it is high.
const LENS = { ApertureMode: 3, FocalLength: 25.4, FilmWidth: 2, FilmHeight: 2 };
const [KEEPS_HEIGHT, KEEPS_WIDTH] = [Math.PI / 2, 2 * Math.atan(0.5)];
const FIELDS_OF_VIEW = [
  [{ FieldOfView: 30 }, radians(30)],
  [{ ApertureMode: 0, FieldOfViewX: 80, FieldOfViewY: 50 }, radians(50)],
  [{ ApertureMode: 1, FieldOfView: 90 }, KEEPS_WIDTH],
  ...[KEEPS_HEIGHT, KEEPS_HEIGHT, KEEPS_WIDTH, KEEPS_WIDTH, KEEPS_HEIGHT].map((angle, GateFit) => [
    { ...LENS, GateFit },
    angle,
  ]),
];

test("each aperture mode and gate fit gives the vertical field of view", async (t) => {
  const fbx = new Fbx();
  for (const [properties] of FIELDS_OF_VIEW)
    fbx.camera("camera", { AspectWidth: 400, AspectHeight: 200, ...properties });
  const cameras = (await open(t, fbx)).createPose().cameras();
  near(
    cameras.map((camera) => camera.fieldOfView),
    FIELDS_OF_VIEW.map(([, angle]) => angle),
  );
  assert.deepEqual([cameras[0].projection, cameras[0].aspectRatio], ["perspective", 2]);
});

test("in the default space lengths are metres, and cameras and lights keep their aim", async (t) => {
  const fbx = new Fbx({ up: "z" });
  const properties = { CameraProjectionType: 1, OrthoZoom: 10, NearPlane: 50, FarPlane: 2000 };
  fbx.camera("camera", properties, { translation: [0, 0, 200] });
  fbx.light("light", { LightType: 1 });
  const pose = (await open(t, fbx, { space: "gltf" })).createPose();
  const [camera] = pose.cameras();
  assert.equal(camera.projection, "orthographic");
  near([camera.height, camera.near, camera.far], [3, 0.5, 20]);
  // The file's +X stays +X, its +Y becomes -Z, and its +Z becomes +Y.
  near([...camera.position, ...camera.direction, ...camera.up], [0, 2, 0, 1, 0, 0, 0, 0, -1]);
  near(pose.lights()[0].direction, [0, 0, 1]);
});

test("lights of each type", async (t) => {
  const fbx = new Fbx();
  fbx.light("bulb", {});
  fbx.light("spot", { LightType: 2, Color: [1, 0.5, 0], Intensity: 250, InnerAngle: 20, OuterAngle: 60, DecayType: 2 });
  fbx.light("old spot", { LightType: 2, HotSpot: 10, "Cone angle": 30, CastLight: false, CastShadows: true });
  fbx.light("panel", { LightType: 3 });
  const scene = await open(t, fbx);
  const [bulb, spot, old, panel] = scene.createPose().lights();
  assert.deepEqual([bulb.type, spot.type, panel.type], ["point", "spot", "point"]);
  near([...bulb.color, bulb.intensity, ...bulb.attenuation, ...bulb.direction], [1, 1, 1, 1, 1, 0, 0, 0, -1, 0]);
  near([...spot.color, spot.intensity, ...spot.attenuation], [1, 0.5, 0, 2.5, 0, 0, 1]);
  near([spot.innerAngle, spot.outerAngle, old.innerAngle, old.outerAngle], [20, 60, 10, 30].map(radians));
  assert.deepEqual([bulb.enabled, bulb.castsShadows, old.enabled, old.castsShadows], [true, false, false, true]);
  assert.deepEqual(codesOf(scene), ["FBX_LIGHT_APPROXIMATED"]);
});

test("a zoom follows the focal length, not the angle, and a light's colour and intensity play", async (t) => {
  const fbx = new Fbx();
  const [camera, light] = [fbx.camera("camera", LENS).attribute, fbx.light("light", {}).attribute];
  fbx
    .clip("clip")
    .animate(camera, "FocalLength", line(25.4, 76.2))
    .animate(light, "Intensity", line(0, 300))
    .animate(light, "Color", { x: line(0, 1), z: 1 });
  const scene = await open(t, fbx);
  const pose = scene.createPose().sample(0, 0.5);
  near(pose.cameras()[0].fieldOfView, 2 * Math.atan(0.5));
  near([...pose.lights()[0].color, pose.lights()[0].intensity], [0.5, 0, 1, 1.5]);
  assert.deepEqual(
    scene.clips[0].tracks.map((track) => track.target.kind),
    ["camera", "light", "light"],
  );
  near(pose.reset().cameras()[0].fieldOfView, Math.PI / 2);
});
