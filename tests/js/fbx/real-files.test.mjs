// What exporters, locales and file transfers really do to FBX files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { characterBytes, codesOf, line, readProjectFile, refuses } from "../support/core.mjs";
import { near, open } from "../support/fbx-checks.mjs";
import { encodeAscii, Fbx, fullName, QUAD, record } from "../support/fbx-writer.mjs";

const BLENDER = { creator: "Blender (stable FBX IO) - 3.4.1 - 4.37.1" };
const PNG = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0, 0);
const toLinear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
const grey = (value) => [value, value, value];

test("one colour picked in Blender is the same as a value, an emission, a light and a vertex colour", async (t) => {
  const scene = await open(t, readProjectFile("tests/fixtures/blender-colors.fbx"));
  const picked = [0x80 / 255, 0x40 / 255, 0x20 / 255];
  const { color, emissive } = scene.materials[0];
  const uses = [color, emissive, scene.createPose().lights()[0].color, scene.meshes[0].colors.subarray(0, 3)];
  for (const use of uses) near(use, picked, 1e-3);
});

test("the fox keeps the colours that its script names", async (t) => {
  near((await open(t, characterBytes)).materials.find(({ name }) => name === "Fur").color, [0.96, 0.42, 0.1], 1e-3);
});

test("colours are linear in every file that comes from Blender, and in no other", async (t) => {
  const painted = (options) => {
    const fbx = new Fbx(options);
    fbx.material("paint", { DiffuseColor: [toLinear(0.5), toLinear(0.02), 1] });
    return fbx;
  };
  const library = "FBX SDK/FBX Plugins build 20070228";
  const files = [
    painted(BLENDER),
    painted({ creator: "Blender version 2.79 (sub 0)" }).text(),
    painted({ creator: library }).text().replace("\n", "\n; Created by Blender FBX Exporter\n"),
    painted({ creator: library, application: "Blender (stable FBX IO)" }),
  ];
  for (const file of files) near((await open(t, file)).materials[0].color, [0.5, 0.02, 1]);
  near((await open(t, painted({ creator: library }))).materials[0].color[0], toLinear(0.5));
});

test("Blender 2.7's materials come out as Blender imports them: no factor, and a map in place of the colour", async (t) => {
  const fbx = new Fbx({ creator: "Blender (stable FBX IO) - 2.79 (sub 0) - 3.7.17" });
  const properties = { DiffuseColor: grey(toLinear(0.5)), DiffuseFactor: 0.8 };
  fbx.material("plain", properties);
  fbx.material("mapped", properties, { maps: { DiffuseColor: fbx.texture("skin", { bytes: PNG }) } });
  near(
    (await open(t, fbx)).materials.flatMap(({ color }) => color),
    [...grey(0.5), ...grey(1)],
  );
});

test("Blender's colours are multiplied and interpolated as linear values", async (t) => {
  const fbx = new Fbx(BLENDER);
  const properties = { DiffuseColor: grey(0), EmissiveFactor: 4 };
  const material = fbx.material("glow", properties, { maps: { EmissiveColor: fbx.texture("glow", { bytes: PNG }) } });
  fbx.mesh("card", { ...QUAD, materials: [material] });
  const lamp = fbx.light("lamp", { Color: grey(0) });
  const ramp = { x: line(0, 1), y: line(0, 0.5), z: 0.125 };
  fbx.clip("fade").animate(material, "DiffuseColor", ramp).animate(lamp.attribute, "Color", ramp);
  const pose = (await open(t, fbx)).createPose().sample(0, 0.5);
  near(pose.material(0, 0).color.map(toLinear), [0.5, 0.25, 0.125]);
  near(pose.lights()[0].color.map(toLinear), [0.5, 0.25, 0.125]);
  near(pose.material(0, 0).emissive.map(toLinear), grey(4));
});

test("a transparency factor with no colour of the material's own is the transparency", async (t) => {
  const templates = { Material: ["FbxSurfacePhong", { TransparentColor: grey(0), TransparencyFactor: 0 }] };
  const cases = [
    [{ TransparencyFactor: 0.7 }, 0.3],
    [{ TransparencyFactor: 1 }, 1],
    [{ TransparencyFactor: 0.7, Opacity: 0.9 }, 0.9],
    [{ TransparencyFactor: 0.7, TransparentColor: grey(0) }, 1],
    [{}, 1],
  ];
  for (const options of [{}, { templates }]) {
    const fbx = new Fbx(options);
    const [glass] = cases.map(([properties]) => fbx.material("glass", properties));
    fbx.mesh("pane", { ...QUAD, materials: [glass] });
    fbx.clip("clear").animate(glass, "TransparencyFactor", line(0, 1));
    const scene = await open(t, fbx);
    for (const [i, [, opacity]] of cases.entries()) near(scene.materials[i].opacity, opacity);
    near(scene.createPose().sample(0, 0.25).material(0, 0).opacity, 0.75);
  }
});

const withCommas = (text) => text.replace(/(?<!FBX [\d.]*)(\d)\.(\d)/g, "$1,$2");

test("decimal commas are refused by name, wherever the first fraction stands", async (t) => {
  const cases = {
    "Lcl Translation has 6 numbers in place of 3": (fbx) => fbx.node("box", { translation: [1.5, 2.5, 3.5] }),
    "Lcl Scaling has 4": (fbx) => fbx.node("box", { scale: [1, 1, 0.5] }),
    "UnitScaleFactor has 2": (fbx) => Object.assign(fbx, { unit: 2.54 }),
    "DiffuseColor has 6": (fbx) => fbx.material("paint", { DiffuseColor: { type: "Color", values: grey(0.5) } }),
    "Vertices has 15 numbers in place of 12": (fbx) =>
      fbx.mesh("card", { ...QUAD, points: QUAD.points.with(0, 0.5).with(1, 0.5).with(2, 0.5) }),
    "UV has 9": (fbx) => fbx.mesh("card", { ...QUAD, uvs: QUAD.uvs.with(0, 0.5) }),
    "Weights has 2": (fbx) =>
      fbx.skin(fbx.mesh("card", QUAD), [{ bone: fbx.joint("hip"), points: [0], weights: [0.5] }]),
    "KeyValueFloat has 3": (fbx) => fbx.clip("go").animate(fbx.node("box"), "Lcl Translation", { x: line(0, 0.5) }),
  };
  for (const [cause, write] of Object.entries(cases)) {
    const fbx = new Fbx();
    write(fbx);
    assert.deepEqual((await open(t, fbx.text())).warnings, []);
    await refuses(withCommas(fbx.text()), "FBX_INVALID", new RegExp(`^${cause}.*decimal commas.*line \\d+`));
  }
  const translation = record("Property", ["Lcl Translation", "Lcl Translation", "A+", 1.5, 0, 0]);
  const model = record("Model", [fullName("Model", "box"), "Null"], [record("Properties60", [], [translation])]);
  const old = encodeAscii([record("Objects", [], [model])], { version: 6100 });
  await refuses(withCommas(old), "FBX_INVALID", /Lcl Translation has 4.*decimal commas/);
});

test("a number's limits and a colour's alpha are no decimal commas", async (t) => {
  const fbx = new Fbx();
  fbx.node("dial", { user: { turn: { type: "Number", values: [5, 0, 10] } } });
  fbx.material("paint", { DiffuseColor: { type: "Color", values: [1, 0, 0, 1] } });
  const scene = await open(t, fbx.text());
  assert.deepEqual([scene.materials[0].color, scene.warnings], [[1, 0, 0], []]);
});

test("an array or a property that has lost numbers gives a warning", async (t) => {
  const fbx = new Fbx();
  fbx.mesh("card", { ...QUAD, translation: [7, 8, 9] });
  const cases = [
    [fbx.text().replace("a: 0,0,1,0,1,1,0,1", "a: 0,0,1,0,1,1"), /UV holds 6 numbers.*line \d+/],
    [fbx.text().replace("7, 8, 9", "7; 8; 9"), /Lcl Translation of "card" has 1 of its 3 numbers/],
  ];
  for (const [text, message] of cases) {
    const scene = await open(t, text);
    assert.deepEqual(codesOf(scene), ["FBX_VALUE_REPAIRED"]);
    assert.match(scene.warnings[0].message, message);
  }
});

test("every text that is not UTF-8 is read as Windows-1252", async (t) => {
  // Each name is written with a placeholder of one byte, which is then replaced in the file.
  const fbx = new Fbx({ creator: "~ditor" });
  const map = fbx.texture("Fl~che.png", { properties: { UVSet: "Ober~" } });
  const hips = fbx.node("H^fte", { user: { "Gr~e": "5 $" } });
  const uvSets = [{ values: QUAD.uvs, name: "Ober~" }];
  const materials = [fbx.material("Gr^n", {}, { maps: { DiffuseColor: map } })];
  fbx.morph(fbx.mesh("H~fte", { ...QUAD, uvSets, materials }), "L~cheln", [{ points: [0], offsets: [0, 0, 1] }]);
  fbx.node("Hände");
  fbx.clip("H^pfen").animate(hips, "Lcl Translation", { x: line(0, 1) });
  const codes = { "~": 0xe4, "^": 0xfc, $: 0x80 };
  const encode = (bytes) =>
    Buffer.from(
      Buffer.from(bytes)
        .toString("latin1")
        .replace(/[~^](?=[a-z]{1,5})|(?<=Ober)~|(?<=5 )\$/g, (mark) => String.fromCharCode(codes[mark])),
      "latin1",
    );
  for (const bytes of [fbx.ascii(), fbx.binary()]) {
    const asked = [];
    const scene = await open(t, encode(bytes), { resolveResource: (path) => void asked.push(path) });
    assert.deepEqual(scene.nodes.names, ["Hüfte", "Häfte", "Hände"]);
    assert.deepEqual(scene.nodes.attributes(0), { Gräe: "5 €" });
    const [mesh] = scene.meshes;
    assert.deepEqual(
      [scene.file.exporter, scene.materials[0].name, scene.clips[0].name, mesh.morphs[0].name, asked[0]],
      ["äditor", "Grün", "Hüpfen", "Lächeln", "Fläche.png"],
    );
    assert.deepEqual([mesh.uvSetNames[0], scene.textures[0].uvSet], ["Oberä", "Oberä"]);
  }
});

test("a point that is not finite takes a neighbour's place, with a warning", async (t) => {
  for (const bad of [NaN, Infinity, -1e39]) {
    const fbx = new Fbx();
    fbx.mesh("card", { points: [bad, 0, 0, 6, 5, 5, 6, 6, 5, 5, 6, 5, 0, 0, bad], polygons: [[0, 1, 2, 3]] });
    for (const file of [fbx.binary(), fbx.ascii()]) {
      const scene = await open(t, file);
      assert.deepEqual([...scene.meshes[0].positions], [5, 6, 5, 6, 5, 5, 6, 6, 5, 5, 6, 5, 6, 5, 5]);
      assert.deepEqual(codesOf(scene), ["FBX_VALUE_REPAIRED"]);
      assert.match(scene.warnings[0].message, /2 of the points of the mesh "card"/);
    }
  }
});

test("normals, UVs and colours that are not finite are repaired, each with a warning", async (t) => {
  const fbx = new Fbx();
  const corners = (value) => Array(4).fill(value).flat().with(0, NaN);
  fbx.mesh("card", { ...QUAD, normals: corners([0, 0, 1]), uvs: corners([2, 2]), colors: corners([0, 0, 0, 0]) });
  const scene = await open(t, fbx);
  const { normals, uvs, colors } = scene.meshes[0];
  near([...normals.subarray(0, 3), uvs[0][0], colors[0]], [0, 0, 1, 0, 1]);
  assert.deepEqual(codesOf(scene), Array(3).fill("FBX_VALUE_REPAIRED"));
});

const asLatin1 = (change) => (bytes) => Buffer.from(change(bytes.toString("latin1")), "latin1");
const CONVERSIONS = {
  "LF to CRLF": asLatin1((text) => text.replaceAll("\n", "\r\n")),
  "lone LF to CRLF": asLatin1((text) => text.replace(/\r?\n/g, "\r\n")),
  "CRLF to LF": asLatin1((text) => text.replaceAll("\r\n", "\n")),
  "CR to LF": asLatin1((text) => text.replaceAll("\r", "\n")),
  "LF to CR": asLatin1((text) => text.replaceAll("\n", "\r")),
  "CR dropped": asLatin1((text) => text.replaceAll("\r", "")),
  "zeros to spaces": asLatin1((text) => text.replaceAll("\0", " ")),
  "high bytes to question marks": asLatin1((text) => text.replace(/[\x80-\xff]/g, "?")),
  "read as UTF-8": (bytes) => Buffer.from(bytes.toString("utf8")),
  "Latin-1 to UTF-8": (bytes) => Buffer.from(bytes.toString("latin1")),
  "a byte order mark": (bytes) => Buffer.concat([Buffer.from("\ufeff"), bytes]),
  "UTF-16": (bytes) => Buffer.from(`\ufeff${bytes.toString("latin1")}`, "utf16le"),
};
for (const [name, convert] of Object.entries(CONVERSIONS)) {
  test(`a binary file after a text conversion is named: ${name}`, async () => {
    const damaged = convert(characterBytes);
    assert.ok(!damaged.equals(characterBytes));
    await refuses(damaged, "FBX_INVALID", /text conversion/);
  });
}

test("UTF-16 is named, with or without its mark", async () => {
  for (const mark of ["", "\ufeff"]) {
    const bytes = Buffer.from(mark + new Fbx().text(), "utf16le");
    for (const ordered of [bytes, Buffer.from(bytes).swap16()]) await refuses(ordered, "UNKNOWN_FORMAT", /UTF-16/);
  }
});
