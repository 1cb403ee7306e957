import assert from "node:assert/strict";
import { test } from "node:test";
import { codesOf, line } from "../support/core.mjs";
import { near, open } from "../support/fbx-checks.mjs";
import { Fbx, QUAD } from "../support/fbx-writer.mjs";

const BLENDER = { creator: "Blender (stable FBX IO) - 3.4.1 - 4.37.1" };
const MAYA = { creator: "FBX SDK/FBX Plugins version 2020.3", application: "Maya" };
const PNG = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0, 0);
const prefixed = (prefix, table) => Object.fromEntries(Object.entries(table).map(([name, v]) => [prefix + name, v]));
const max = (a, b, group, table) => ({
  ...prefixed("3dsMax|", { ClassIDa: a | 0, ClassIDb: b | 0 }),
  ...prefixed(`3dsMax|${group}|`, table),
});

/** `maps` lists properties, each of which gets a texture of its own name. */
async function materialOf(t, { file, properties, shading, api, maps = [] }) {
  const fbx = new Fbx(file);
  const textures = maps.map((name) => [name, fbx.texture(name, { bytes: PNG })]);
  const material = fbx.material("material", properties, { shading, maps: Object.fromEntries(textures) });
  if (api) fbx.connect(material, fbx.object("Implementation", "", "", { properties: { RenderAPI: api } }));
  const scene = await open(t, fbx);
  return { scene, ...scene.materials[0] };
}

const COLOR = [1, 0.5, 0.25];
const HALF = [0.5, 0.25, 0.125];
const MATERIALS = {
  Phong: [
    { properties: { DiffuseColor: COLOR, DiffuseFactor: 0.5, EmissiveColor: COLOR, ShininessExponent: 36 } },
    { color: HALF, emissive: COLOR, roughness: 0.4, metalness: 0, opacity: 1 },
  ],
  Lambert: [
    { shading: "Lambert", properties: { Diffuse: COLOR } },
    { color: COLOR, roughness: 1, emissive: [0, 0, 0] },
  ],
  "opaque from Maya": [
    { file: MAYA, properties: { TransparencyFactor: 1, TransparentColor: [0, 0, 0] } },
    { opacity: 1 },
  ],
  "clear from Maya": [
    { file: MAYA, properties: { TransparencyFactor: 1, TransparentColor: [0.1, 0.2, 0.6] } },
    { opacity: 0.7 },
  ],
  "clear from Max": [{ properties: { TransparencyFactor: 0.25, TransparentColor: [1, 1, 1] } }, { opacity: 0.75 }],
  Blender: [
    {
      file: BLENDER,
      properties: { TransparencyFactor: 0.25, TransparentColor: HALF, ReflectionFactor: 0.5, Shininess: 4 },
    },
    { opacity: 0.75, metalness: 0.5, roughness: 0.8 },
  ],
  "Standard Surface": [
    {
      api: "OSL",
      properties: prefixed("Maya|", {
        baseColor: COLOR,
        base: 0.5,
        metalness: 0.1,
        specularRoughness: 0.2,
        emissionColor: COLOR,
        emission: 0.5,
        opacity: [0.3, 0.3, 0.3],
      }),
    },
    { color: HALF, metalness: 0.1, roughness: 0.2, emissive: HALF, opacity: 0.3 },
  ],
  Stingray: [
    {
      api: "SFX_PBS_SHADER",
      properties: prefixed("Maya|", {
        base_color: COLOR,
        metallic: 1,
        roughness: 0.3,
        emissive: HALF,
        emissive_intensity: 2,
      }),
    },
    { color: COLOR, metalness: 1, roughness: 0.3, emissive: COLOR },
  ],
  "Max Physical": [
    {
      properties: max(0x3d6b1cec, 0xdeadc001, "Parameters", {
        base_color: COLOR,
        base_weight: 0.5,
        roughness: 0.25,
        roughness_inv: true,
      }),
    },
    { color: HALF, roughness: 0.75 },
  ],
  "Max OpenPBR": [
    {
      properties: max(0xf1551e33, 0x37fb1337, "Parameters", {
        base_metalness: 0.5,
        emission_color: COLOR,
        emission_weight: 0.25,
        emission_luminance: 2,
      }),
    },
    { metalness: 0.5, emissive: HALF },
  ],
  "Max metal/rough": [
    { properties: max(0xd00f1e00, 0xbe77e500, "main", { roughness: 0.1, useGlossiness: 2 }) },
    { roughness: 0.1 },
  ],
  "Max spec/gloss": [
    { properties: max(0xd00f1e00, 0x01dbad33, "main", { glossiness: 0.1, useGlossiness: 1 }) },
    { roughness: 0.9 },
  ],
  "Max glTF": [
    { properties: max(0x38420192, 0x45fe4e1b, "main", { baseColor: COLOR, emissionColor: HALF }) },
    { color: COLOR, emissive: HALF },
  ],
};
for (const [name, [given, expected]] of Object.entries(MATERIALS)) {
  test(`material: ${name}`, async (t) => {
    const material = await materialOf(t, given);
    for (const [field, value] of Object.entries(expected)) near(material[field], value);
  });
}

test("each map reaches its field, and the value that it replaces becomes neutral", async (t) => {
  const maps = [
    "DiffuseColor",
    "NormalMap",
    "TransparencyFactor",
    "EmissiveColor",
    "ShininessExponent",
    "ReflectionFactor",
  ];
  const properties = { DiffuseColor: HALF, DiffuseFactor: 0.5, TransparencyFactor: 1, BumpFactor: 0.25 };
  const m = await materialOf(t, { file: BLENDER, properties, maps });
  const fields = [
    m.texture,
    m.normalTexture,
    m.opacityTexture,
    m.emissiveTexture,
    m.roughnessTexture,
    m.metalnessTexture,
  ];
  assert.deepEqual(
    fields.map((index) => m.scene.textures[index].path),
    maps,
  );
  near(
    [...m.color, ...m.emissive, m.opacity, m.roughness, m.metalness, m.normalScale],
    // The factor of a half is linear, as all of Blender's colours are.
    [0.735357, 0.735357, 0.735357, 1, 1, 1, 1, 1, 1, 0.25],
  );
  assert.deepEqual([m.scene.textures[0].mediaType, m.scene.warnings], ["image/png", []]);
});

test("a map that is switched off is not applied, and one with no place is warned of", async (t) => {
  const properties = prefixed("Maya|", { use_color_map: 0, use_normal_map: 1 });
  const maps = ["Maya|TEX_color_map", "Maya|TEX_normal_map", "Maya|TEX_ao_map"];
  const m = await materialOf(t, { api: "SFX_PBS_SHADER", properties, maps });
  assert.deepEqual([m.texture, m.normalTexture, codesOf(m.scene)], [-1, 1, ["FBX_MAP_UNSUPPORTED"]]);
  assert.match(m.scene.warnings[0].message, /"material" \(Maya\|TEX_ao_map\)$/);
});

test("a shader node or a layered texture leads to its image, and videos of one file share their bytes", async (t) => {
  const fbx = new Fbx();
  const [node, layers] = [fbx.object("Texture", "gamma", ""), fbx.object("LayeredTexture", "layers", "")];
  fbx.connect(fbx.texture("a.png"), node, "input").connect(fbx.texture("a.png", { bytes: PNG }), layers);
  fbx.material("material", {}, { maps: { DiffuseColor: node, NormalMap: layers } });
  for (const bytes of [fbx.binary(), fbx.ascii()]) {
    const { materials, textures } = await open(t, bytes);
    assert.deepEqual([materials[0].texture, materials[0].normalTexture], [0, 1]);
    assert.deepEqual(textures[0].bytes, PNG);
    assert.equal(textures[0].bytes, textures[1].bytes);
  }
});

test("an image that is not embedded is asked for by its path, then by its name", async (t) => {
  const fbx = new Fbx();
  for (const path of ["maps\\a.png", "..\\old\\b.png", "lost.png"]) fbx.texture(path);
  fbx.texture("inside.png", { bytes: PNG });
  const asked = [];
  const resolveResource = async (path) => {
    asked.push(path);
    return ["maps/a.png", "b.png"].includes(path) ? PNG : undefined;
  };
  const scene = await open(t, fbx, { resolveResource });
  assert.deepEqual(asked, ["maps/a.png", "../old/b.png", "lost.png", "b.png"]);
  assert.deepEqual(
    scene.textures.map((texture) => texture.bytes),
    [PNG, PNG, undefined, PNG],
  );
  assert.deepEqual(codesOf(scene), ["FBX_RESOURCE_MISSING"]);
});

test("wrap modes, UV sets and UV transforms", async (t) => {
  const fbx = new Fbx();
  const properties = { WrapModeV: 1, UVSet: "second", Translation: [0.25, 0.5, 0], Scaling: [2, 3, 1] };
  const maps = { DiffuseColor: fbx.texture("tiled", { properties }), NormalMap: fbx.texture("plain") };
  fbx.material("material", {}, { maps });
  fbx.texture("turned", { properties: { Rotation: [0, 0, 90], TextureRotationPivot: [0.5, 0.5, 0] } });
  fbx.texture("swapped", { properties: { UVSwap: true } });
  const { textures, materials } = await open(t, fbx);
  assert.deepEqual([textures[0].wrapU, textures[0].wrapV, textures[0].uvSet], ["repeat", "clamp", "second"]);
  const expected = [
    [2, 0, 0, 3, 0.25, 0.5],
    [1, 0, 0, 1, 0, 0],
    [0, 1, -1, 0, 1, 0],
    [0, 1, 1, 0, 0, 0],
  ];
  near(
    textures.flatMap((texture) => texture.uvTransform),
    expected.flat(),
  );
  near([...materials[0].uvOffset, ...materials[0].uvScale], [0.25, 0.5, 2, 3]);
  // With v from the top, 1 - (3 (1 - v) + 0.5) = 3 v - 2.5.
  const flipped = await open(t, fbx, { space: "gltf" });
  near(flipped.materials[0].uvOffset, [0.25, -2.5]);
  near(flipped.textures[0].uvTransform, [2, 0, 0, 3, 0.25, -2.5]);
});

test("colour, transparency and a sliding texture are animated", async (t) => {
  const fbx = new Fbx(MAYA);
  const belt = fbx.texture("belt.png", { bytes: PNG });
  const paint = fbx.material("paint", { DiffuseFactor: 0.5, TransparencyFactor: 1, Opacity: 1 });
  fbx.mesh("mesh", { ...QUAD, materials: [paint, fbx.material("belt", {}, { maps: { DiffuseColor: belt } })] });
  fbx
    .clip("clip")
    .animate(paint, "DiffuseColor", { x: line(0, 1), y: 1 })
    .animate(paint, "TransparentColor", { x: line(0, 1.2) })
    .animate(belt, "Translation", { x: line(0, 4) });
  const scene = await open(t, fbx);
  const pose = scene.createPose().sample(0, 0.5);
  near([...pose.material(0, 0).color, pose.material(0, 0).opacity], [0.25, 0.5, 0, 0.8]);
  near(pose.material(0, 1).uvOffset, [2, 0]);
  assert.equal(scene.textures[0].uvTransform, undefined);
});
