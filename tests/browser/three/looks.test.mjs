// What alpha does where a file does not say, and highlights, as pixels.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Fbx, QUAD } from "../../js/support/fbx-writer.mjs";
import { cellCenter, grid, painted, png, tga } from "../../js/support/three-scenes.mjs";
import { BACKENDS, useBrowser } from "./support.mjs";

const { open, run, draw, newPage } = useBrowser();

/** How much of a white wall shows through the left and the right of a black square, in linear light. */
async function clearness(backend, { image, vertexAlpha, opacity = 1 }, options) {
  const fbx = new Fbx({ unit: 100 });
  const maps = image ? { DiffuseColor: fbx.texture("card", { bytes: image }) } : {};
  const material = fbx.material(
    "card",
    { DiffuseColor: [0, 0, 0], Opacity: opacity, TransparencyFactor: 1 - opacity, TransparentColor: [1, 1, 1] },
    { maps },
  );
  const colors = vertexAlpha && [0, 1, 1, 0].flatMap((side) => [0, 0, 0, vertexAlpha[side]]);
  fbx.mesh("card", { ...QUAD, colors, materials: [material] });
  await open(backend, fbx, { defaultLight: false, ...options });
  await run(() => void view.world.background.setScalar(1));
  const picture = await draw();
  // The two renderers blend in different colour spaces, so only none, some and all are told apart.
  return [0.1, 0.9]
    .map((x) => picture.at(x, 0.5)[0])
    .map((value) => (value < 5 ? "solid" : value > 250 ? "clear" : "partly"));
}

const withAlpha = (left, right) => painted((u) => [0, 0, 0, u < 0.5 ? left : right]);
const blackTga = (bits, descriptor, pixels) =>
  tga({ width: 16, height: 1, bits, descriptor, data: pixels.flatMap((pixel) => Array(8).fill(pixel).flat()) });
const [SOLID, PARTLY, CUT] = [
  ["solid", "solid"],
  ["partly", "partly"],
  ["clear", "solid"],
];
const MASK = [0.3, 0.6];

const CASES = {
  "vertex alpha on an opaque material is a mask, and is not drawn": [{ vertexAlpha: MASK }, SOLID],
  "vertex alpha blends when asked to": [{ vertexAlpha: MASK }, PARTLY, { alpha: "blend" }],
  "vertex alpha counts on a see-through material": [{ vertexAlpha: [0.001, 0.001], opacity: 0.9 }, ["clear", "clear"]],
  "vertex alpha can be ignored there": [{ vertexAlpha: [0.001, 0.001], opacity: 0.9 }, PARTLY, { alpha: "ignore" }],
  "an image whose alpha is 0 or 1 is a cut-out": [{ image: withAlpha(0, 255) }, CUT],
  "a cut-out gets no holes from the vertices": [{ image: withAlpha(0, 255), vertexAlpha: [0.1, 0.1] }, CUT],
  "a cut-out can be ignored": [{ image: withAlpha(0, 255) }, SOLID, { alpha: "ignore" }],
  "graded alpha is data": [{ image: withAlpha(60, 160) }, SOLID],
  "graded alpha is data on a see-through material too": [{ image: withAlpha(0, 100), opacity: 0.5 }, PARTLY],
  "graded alpha blends when asked to": [{ image: withAlpha(60, 160) }, PARTLY, { alpha: "blend" }],
  "alpha that is 0 throughout is unused": [{ image: withAlpha(0, 0) }, SOLID],
  "a 32-bit TGA with undeclared zeros is opaque": [
    {
      image: blackTga(32, 0, [
        [0, 0, 0, 0],
        [0, 0, 0, 0],
      ]),
    },
    SOLID,
    { alpha: "blend" },
  ],
  "a 32-bit TGA's undeclared alpha counts when it is used": [
    {
      image: blackTga(32, 0, [
        [0, 0, 0, 0],
        [0, 0, 0, 255],
      ]),
    },
    CUT,
  ],
  "a 16-bit TGA's alpha bit counts": [
    {
      image: blackTga(16, 1, [
        [0, 0],
        [0, 128],
      ]),
    },
    CUT,
  ],
  "a 16-bit TGA's undeclared top bit does not": [
    {
      image: blackTga(16, 0, [
        [0, 0],
        [0, 128],
      ]),
    },
    SOLID,
    { alpha: "blend" },
  ],
};

for (const backend of BACKENDS.slice(0, 2)) {
  for (const [name, [card, expected, options]] of Object.entries(CASES)) {
    if (backend !== "webgl" && name.includes("TGA")) continue;
    test(`${backend}: ${name}`, async () => assert.deepEqual(await clearness(backend, card, options), expected));
  }

  test(`${backend}: a highlight shows on an instanced and a merged node, and on no other`, async () => {
    await open(backend, grid());
    const plain = await draw();
    await run(() => void view.playback.setHighlight([42, 43], "blue"));
    const picture = await draw();
    for (const cell of [42, 43]) assert.ok(picture.at(...cellCenter(cell))[2] > 200);
    // A cell is 3.2 pixels wide.
    assert.ok(picture.count(plain) <= 2 * 16);
    await run(() => void view.playback.clearHighlights());
    assert.equal(plain.count(await draw()), 0);
  });
}

if (BACKENDS.includes("webgpu")) {
  test("an image is no larger than WebGPU's compatibility mode takes, until a device is known to take more", async () => {
    const fbx = new Fbx();
    const bytes = png([Array(5000).fill([255, 0, 0])]);
    fbx.mesh("wide", {
      ...QUAD,
      materials: [fbx.material("wide", {}, { maps: { DiffuseColor: fbx.texture("a.png", { bytes }) } })],
    });
    const { page, errors } = await newPage("/");
    const widths = await page.evaluate(
      async (file) => {
        const [{ load }, { createPlayback }] = await Promise.all([import("rigreel"), import("rigreel/three")]);
        const scene = await load(Uint8Array.from(file));
        const widthFor = async (name) =>
          (await createPlayback(scene, { three: await import(name) })).group.getObjectByName("wide").material.map.image
            .width;
        return [await widthFor("three"), await widthFor("three/webgpu")];
      },
      [...fbx.binary()],
    );
    await page.close();
    assert.deepEqual([widths, errors], [[5000, 4096], []]);
  });
}
