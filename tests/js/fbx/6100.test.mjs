import assert from "node:assert/strict";
import { test } from "node:test";
import { item, refuses, worldPosition } from "../support/core.mjs";
import { near, open } from "../support/fbx-checks.mjs";
import { encodeAscii, encodeBinary, fullName, letter, record, ticks } from "../support/fbx-writer.mjs";

const one = (name, ...values) => record(name, values);
const properties = (table) => {
  const rows = Object.entries(table).map(([name, value]) => one("Property", name, "Number", "A+", ...[value].flat()));
  return record("Properties60", [], rows);
};
const keyed = (name, keys, count = keys.length) => {
  const values = keys.flatMap(([time, ...rest]) => [ticks(time), ...rest.map((v) => (v.length ? letter(v) : v))]);
  return record("Channel", [name], [one("Default", 0), one("KeyCount", count), record("Key", values)]);
};
const [BOX, LAMP] = ["box", "lamp"].map((name) => fullName("Model", name));
const [PAINT, WOOD] = [fullName("Material", "paint"), fullName("Texture", "wood")];
const KEYS = [
  [0, 0, "U", "s", 4, -2, "n"],
  [1, 1, "L"],
  [2, 3, "C", "n"],
  [3, 7, "C", "s"],
];

function file(x = keyed("X", KEYS)) {
  const textureIds = [one("MappingInformationType", "AllSame"), one("TextureId", 0)];
  const box = [
    properties({ "Lcl Translation": [5, 6, 7], bulge: 0 }),
    one("Vertices", 0, 0, 0, 1.5, 0, 0, 0, 1, 0),
    one("PolygonVertexIndex", 0, 1, -3),
    record("LayerElementTexture", [0], textureIds),
    record("Shape", ["bulge"], [one("Indexes", 1), one("Vertices", 0, 0, 4)]),
  ];
  const objects = [
    record("Model", [BOX, "Mesh"], box),
    record("Model", [LAMP, "Light"], [properties({ Intensity: 50 })]),
    record("Material", [PAINT, ""], [properties({ Diffuse: [0.5, 0.25, 1] })]),
    record("Texture", [WOOD, "TextureVideoClip"], [one("RelativeFilename", "wood.png")]),
  ];
  const links = [one("Connect", "OO", BOX, fullName("Model", "Scene")), one("Connect", "OO", LAMP, BOX)];
  links.push(one("Connect", "OO", PAINT, BOX), one("Connect", "OO", WOOD, BOX));
  const ramp = (name, to) =>
    keyed(
      name,
      [0, 1].map((time) => [time, time * to, "L"]),
    );
  const translation = record("Channel", ["T"], [x, record("Channel", ["Y"], [one("Default", 2)])]);
  const take = [
    one("LocalTime", 0n, ticks(3)),
    record("Model", [BOX], [record("Channel", ["Transform"], [translation]), ramp("bulge", 100)]),
    record("Model", [LAMP], [ramp("Intensity", 400)]),
  ];
  return [
    record("Definitions"),
    record("Objects", [], objects),
    record("Connections", [], links),
    record("Takes", [], [record("Take", ["take"], take)]),
    record("Version5", [], [record("Settings", [], [one("FrameRate", "25")])]),
  ];
}

for (const encode of [encodeAscii, encodeBinary]) {
  test(`6100 by ${encode.name}: takes, inner meshes, shapes, lights and textures`, async (t) => {
    const scene = await open(t, encode(file(), { version: 6100 }));
    assert.deepEqual([scene.clips[0].name, scene.clips[0].duration, scene.file.frameRate], ["take", 3, 25]);
    assert.deepEqual(scene.nodes.kinds, ["mesh", "light"]);
    const pose = scene.createPose();
    near(worldPosition(pose, "lamp"), [5, 6, 7]);
    near([...pose.material(0, 0).color, pose.lights()[0].intensity], [0.5, 0.25, 1, 0.5]);
    assert.equal(scene.textures[pose.material(0, 0).texture].path, "wood.png");
    // The cubic's midpoint is 1/2 + (4 + 2) / 8. A default overrides the rest value, and a missing channel is 0.
    near(worldPosition(pose.sample(0, 0.5), "box"), [1.25, 2, 0]);
    near(item(pose.deform(0).positions, 1, 3), [2.75, 2, 2]);
    near(pose.lights()[0].intensity, 2);
    near([pose.sample(0, 1.5).translations[0], pose.sample(0, 2.1).translations[0]], [2, 7]);
  });
}

test("a Key list must match its count and use known letters", async () => {
  const broken = (channel) => encodeAscii(file(channel), { version: 6100 });
  await refuses(broken(keyed("X", KEYS, 5)), "FBX_INVALID", /ends before its KeyCount.*line \d+/);
  await refuses(broken(keyed("X", KEYS, 3)), "FBX_INVALID", /goes on after its KeyCount/);
  await refuses(broken(keyed("X", KEYS, 2 ** 30)), "FBX_INVALID", /cannot hold its KeyCount/);
  await refuses(broken(keyed("X", [[0, 0, "Q"]])), "FBX_INVALID", /unknown interpolation 'Q'/);
});

test("a file cut just before its takes is refused", async () => {
  await refuses(encodeAscii(file().slice(0, 3), { version: 6100 }), "TRUNCATED", /before its Takes/);
});
