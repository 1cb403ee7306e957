// toObject3D() and FBXLoader in Chromium, with images, on the newest and the oldest Three.js.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { encode } from "fast-png";
import { Fbx, QUAD } from "../js/support/fbx-writer.mjs";
import { htmlPage, importMap, launchChromium, openPage, serve } from "./support.mjs";
import { BLACK, BLUE, GREEN, Picture, RED, WHITE } from "./three/support.mjs";

/** Red and green above, blue and `last` below. */
function quarters(last) {
  const pixels = Array.from(
    { length: 256 },
    (_, i) => [[...RED, 255], [...GREEN, 255], [...BLUE, 255], last][(i >> 7) * 2 + ((i >> 3) & 1)],
  );
  return encode({ width: 16, height: 16, data: Uint8Array.from(pixels.flat()) });
}

/** A card from -2 to 2. */
function card(texture) {
  const fbx = new Fbx({ unit: 100 });
  const maps = { DiffuseColor: fbx.texture("textures\\card.png", texture) };
  const materials = [fbx.material("paint", { DiffuseColor: [1, 1, 1] }, { shading: "lambert", maps })];
  fbx.mesh("card", { ...QUAD, translation: [-2, -2, 0], scale: [4, 4, 4], materials });
  // Three.js's parser tells a file's end by its footer.
  return Buffer.concat([fbx.binary(), Buffer.alloc(160)]);
}

const OPAQUE = quarters([...WHITE, 255]);
const pages = {
  "/models/beside.fbx": card(),
  "/models/card.png": OPAQUE,
  "/embedded.fbx": card({ bytes: OPAQUE }),
  "/shifted.fbx": card({ bytes: OPAQUE, properties: { Translation: [0.5, 0, 0], Scaling: [1, 0.5, 1] } }),
  "/turned.fbx": card({ bytes: OPAQUE, properties: { Rotation: [0, 0, 90] } }),
  "/leaf.fbx": card({ bytes: quarters([...WHITE, 0]) }),
};

/** Runs in the page. */
async function draw([way, url]) {
  const [THREE, rigreel, ours] = await Promise.all(["three", "rigreel", "rigreel/three"].map((name) => import(name)));
  const ways = {
    FBXLoader: () => new ours.FBXLoader().loadAsync(url),
    async toObject3D() {
      const scene = await rigreel.load(await (await fetch(url)).arrayBuffer());
      return ours.toObject3D(scene).finally(() => scene.dispose());
    },
    async GLTFExporter() {
      const { GLTFExporter } = await import("three/addons/exporters/GLTFExporter.js");
      const { GLTFLoader } = await import("three/addons/loaders/GLTFLoader.js");
      const glb = await new GLTFExporter().parseAsync(await ways.toObject3D(), { binary: true });
      return (await new GLTFLoader().parseAsync(glb, "")).scene;
    },
  };
  window.renderer ??= new THREE.WebGLRenderer();
  renderer.setSize(64, 64, false);
  const camera = new THREE.OrthographicCamera(-2, 2, 2, -2, -1, 1);
  renderer.render(new THREE.Scene().add(await ways[way](), new THREE.AmbientLight(0xffffff, Math.PI)), camera);
  const copy = new OffscreenCanvas(64, 64).getContext("2d");
  copy.drawImage(renderer.domElement, 0, 0);
  return btoa(String.fromCharCode(...copy.getImageData(0, 0, 64, 64).data));
}

let [server, browser] = [];
before(async () => {
  [server, browser] = await Promise.all([serve({ pages }), launchChromium()]);
});
after(() => Promise.all([browser?.close(), server?.close()]));

for (const name of ["three", "three-oldest"]) {
  describe(name, () => {
    pages[`/${name}`] = htmlPage(
      "",
      JSON.parse(JSON.stringify(importMap).replaceAll("modules/three/", `modules/${name}/`)),
    );
    let opened;
    /** The colours at the top left, top right, bottom left and bottom right. */
    async function expectQuarters(way, url, colors) {
      opened ??= await openPage(browser, `${server.url}/${name}`);
      const picture = new Picture(await opened.page.evaluate(draw, [way, url]));
      // A standard material reflects a percent or two of white, which is 32 of 255 in sRGB.
      for (const [i, color] of colors.entries()) picture.expect(i % 2 ? 1 : -1, i < 2 ? 1 : -1, color, 40);
      assert.deepEqual(
        opened.errors.splice(0).filter((error) => !error.includes("404")),
        [],
      );
    }

    test("FBXLoader finds an image beside the file", () =>
      expectQuarters("FBXLoader", "/models/beside.fbx", [RED, GREEN, BLUE, WHITE]));
    for (const way of ["FBXLoader", "toObject3D", "GLTFExporter"]) {
      test(`${way}: an image stands upright, follows its placement, and cuts out where it is clear`, async () => {
        await expectQuarters(way, "/embedded.fbx", [RED, GREEN, BLUE, WHITE]);
        await expectQuarters(way, "/shifted.fbx", [WHITE, BLUE, WHITE, BLUE]);
        // (u, v) reads the image at (-v, u).
        await expectQuarters(way, "/turned.fbx", [BLUE, RED, WHITE, GREEN]);
        await expectQuarters(way, "/leaf.fbx", [RED, GREEN, BLUE, BLACK]);
      });
    }
  });
}
