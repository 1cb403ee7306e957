// Images are converted and packed as glTF wants them, with no DOM.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, encode } from "fast-png";
import jpeg from "jpeg-js";
import { createScene } from "rigreel";
import { toDocument, toGLB } from "rigreel/gltf";
import { assertValid } from "../support/gltf.mjs";

const png = (width, channels, data) =>
  encode({ width, height: data.length / channels / width, channels, data: Uint8Array.from(data) });
const COLORS = png(2, 3, [255, 0, 0, 0, 0, 255]);

/** `maps` gives an image, or a texture's fields, for each of the material's maps. */
async function convert(maps, material = {}, { mesh, conventions, options } = {}) {
  const scene = await createScene({
    nodes: [{ mesh: 0, materials: [0] }],
    meshes: [{ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], uvs: [[0, 0, 1, 0, 0, 1]], ...mesh }],
    textures: Object.entries(maps).map(([name, map]) => ({
      path: `${name}.img`,
      ...(map instanceof Uint8Array ? { bytes: map } : map),
    })),
    materials: [
      {
        name: "m",
        alphaMode: "auto",
        ...Object.fromEntries(Object.keys(maps).map((name, i) => [name, i])),
        ...material,
      },
    ],
    conventions,
  });
  await assertValid((await toGLB(scene, options)).bytes);
  const { document, warnings } = await toDocument(scene, options);
  scene.dispose();
  const root = document.getRoot();
  return { root, material: root.listMaterials()[0], warnings: warnings.map(({ code, names }) => [code, ...names]) };
}

const pixelsOf = (texture) => [...decode(texture.getImage()).data];

function littleEndian(...fields) {
  return fields.flatMap(([size, value]) => Array.from({ length: size }, (_, i) => (value >> (8 * i)) & 255));
}

test("a PNG or a JPEG is kept byte for byte, and once", async () => {
  const photo = new Uint8Array(readJpeg());
  const { root, material } = await convert(
    { texture: photo, emissiveTexture: photo, normalTexture: COLORS },
    { emissive: [1, 1, 1] },
  );
  assert.deepEqual(
    root.listTextures().map((texture) => [texture.getMimeType(), texture.getImage()]),
    [
      ["image/jpeg", photo],
      ["image/png", COLORS],
    ],
  );
  assert.equal(material.getAlphaMode(), "OPAQUE");
});

function readJpeg() {
  return jpeg.encode({ width: 8, height: 8, data: new Uint8Array(256).fill(200) }, 100).data;
}

test("TGA, BMP and TIFF become PNG, the right way up", async () => {
  // Each is one pixel wide, red above blue.
  const tga = [0, 0, 2, ...Array(9).fill(0), ...littleEndian([2, 1], [2, 2]), 24, 0, 255, 0, 0, 0, 0, 255];
  const bmpHeader = littleEndian([4, 62], [4, 0], [4, 54], [4, 40], [4, 1], [4, 2], [2, 1], [2, 24]);
  const bmp = [66, 77, ...bmpHeader, ...Array(24).fill(0), 255, 0, 0, 0, 0, 0, 255, 0];
  const tags = { 256: 1, 257: 2, 258: 8, 259: 1, 262: 2, 273: 8, 277: 3, 278: 2, 279: 6 };
  const directory = Object.entries(tags).flatMap(([tag, value]) => littleEndian([2, tag], [2, 3], [4, 1], [4, value]));
  const tiff = [73, 73, 42, 0, 14, 0, 0, 0, 255, 0, 0, 0, 0, 255, 9, 0, ...directory, 0, 0, 0, 0];
  for (const bytes of [tga, bmp, tiff]) {
    const { material, warnings } = await convert({ texture: Uint8Array.from(bytes) });
    assert.deepEqual([warnings, pixelsOf(material.getBaseColorTexture())], [[], [255, 0, 0, 0, 0, 255]]);
  }
});

test("an opacity map is packed into the colour image's alpha, at the larger size", async () => {
  const grey = await convert({ texture: COLORS, opacityTexture: png(2, 1, [64, 192]) });
  assert.deepEqual(pixelsOf(grey.material.getBaseColorTexture()), [255, 0, 0, 64, 0, 0, 255, 192]);
  assert.equal(grey.material.getAlphaMode(), "BLEND");
  const small = await convert({ texture: COLORS, opacityTexture: png(1, 4, [9, 9, 9, 100]) });
  assert.deepEqual(pixelsOf(small.material.getBaseColorTexture()), [255, 0, 0, 100, 0, 0, 255, 100]);
  const alone = await convert({ opacityTexture: new Uint8Array(readJpeg()) });
  assert.deepEqual(pixelsOf(alone.material.getBaseColorTexture()).slice(0, 4), [255, 255, 255, 200]);
});

test("roughness goes in green and metalness in blue", async () => {
  const [rough, metal] = [png(1, 1, [40]), png(1, 1, [90])];
  const packed = async (maps) =>
    pixelsOf((await convert(maps, { metalness: 1 })).material.getMetallicRoughnessTexture());
  assert.deepEqual(await packed({ roughnessTexture: rough, metalnessTexture: metal }), [255, 40, 90]);
  assert.deepEqual(await packed({ roughnessTexture: rough }), [255, 40, 255]);
  assert.deepEqual(await packed({ metalnessTexture: metal }), [255, 255, 90]);
});

test("alpha counts as the material's alpha mode says", async () => {
  const [cutOut, graded] = [png(2, 4, [1, 2, 3, 0, 4, 5, 6, 255]), png(1, 4, [1, 2, 3, 128])];
  const modeOf = async (texture, fields) => (await convert({ texture }, fields)).material.getAlphaMode();
  assert.deepEqual(
    [
      await modeOf(cutOut),
      await modeOf(graded),
      await modeOf(graded, { alphaMode: "blend" }),
      await modeOf(COLORS, { alphaMode: "blend" }),
    ],
    ["MASK", "OPAQUE", "BLEND", "OPAQUE"],
  );
  const glass = await convert({ texture: graded }, { opacity: 0.25 });
  assert.deepEqual([glass.material.getAlpha(), pixelsOf(glass.material.getBaseColorTexture())], [0.25, [1, 2, 3]]);
  const { root } = await convert(
    { texture: cutOut },
    {},
    { mesh: { colors: Array(3).fill([0.5, 0, 1, 0.25]).flat() } },
  );
  const color = root.listMeshes()[0].listPrimitives()[0].getAttribute("COLOR_0").getElement(0, []);
  assert.deepEqual(
    color.map((value) => value.toFixed(3)),
    ["0.214", "0.000", "1.000", "1.000"],
  );
});

test("a normal map whose green points down is turned", async () => {
  const { material } = await convert(
    { normalTexture: png(1, 3, [128, 200, 255]) },
    {},
    { conventions: { normalMapGreen: "down" } },
  );
  assert.deepEqual(pixelsOf(material.getNormalTexture()), [128, 55, 255]);
});

test("a map's placement becomes an offset, a rotation and a scale", async () => {
  const { material, warnings } = await convert({
    texture: { bytes: COLORS, wrapU: "clamp", uvTransform: [0, -2, 3, 0, 0.5, 0.25] },
  });
  const info = material.getBaseColorTextureInfo();
  const transform = info.getExtension("KHR_texture_transform");
  assert.deepEqual(
    [transform.getOffset(), transform.getRotation(), transform.getScale()],
    [[0.5, 0.25], Math.PI / 2, [2, 3]],
  );
  assert.deepEqual([info.getWrapS(), info.getWrapT(), warnings], [33071, 10497, []]);
  const skewed = await convert({ texture: { bytes: COLORS, uvTransform: [1, 0, 1, 1, 0, 0] } });
  assert.deepEqual(skewed.warnings, [["GLTF_MATERIAL_APPROXIMATED", "m"]]);
});

test("a missing or broken image is named, and its surface neither glows nor turns to metal", async () => {
  const maps = { emissiveTexture: {}, metalnessTexture: Uint8Array.of(1, 2, 3), texture: COLORS.slice(0, 12) };
  const { root, material, warnings } = await convert(maps, { emissive: [1, 1, 1], metalness: 1 });
  assert.deepEqual(warnings, [["GLTF_IMAGE_DROPPED", "texture.img", "emissiveTexture.img", "metalnessTexture.img"]]);
  assert.deepEqual(
    [root.listTextures(), material.getEmissiveFactor(), material.getMetallicFactor()],
    [[], [0, 0, 0], 0],
  );
  const without = await convert({ texture: COLORS }, {}, { options: { images: false } });
  assert.deepEqual([without.root.listTextures(), without.warnings], [[], []]);
});
