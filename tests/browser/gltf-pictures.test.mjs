// A file that is converted in the browser looks in GLTFLoader as it does in the binding.
// With RIGREEL_SCREENSHOT=pictures.png the pairs of pictures are saved.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { build } from "esbuild";
import { Fbx, QUAD } from "../js/support/fbx-writer.mjs";
import { painted, tga } from "../js/support/three-scenes.mjs";
import { htmlPage, launchChromium, openPage, root, serve } from "./support.mjs";

const pages = { "/": htmlPage(`<script type="module" src="/page.js"></script>`) };
let [server, browser, page, errors] = [];

before(async () => {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: ["tests/browser/gltf-page.mjs"],
    tsconfigRaw: {},
    conditions: ["production"],
    external: ["three", "three/*", "node:*"],
    bundle: true,
    format: "esm",
    write: false,
  });
  pages["/page.js"] = outputFiles[0].text;
  pages["/rigreel.wasm"] = readFileSync(`${root}/dist/rigreel.wasm`);
  [server, browser] = await Promise.all([serve({ pages }), launchChromium()]);
  ({ page, errors } = await openPage(browser, server.url, { viewport: { width: 1024, height: 800 } }));
});

after(async () => {
  if (process.env.RIGREEL_SCREENSHOT) await page.screenshot({ path: process.env.RIGREEL_SCREENSHOT, fullPage: true });
  await Promise.all([browser?.close(), server?.close()]);
});

async function assertAlike(view, most = 0.002) {
  for (const { covered, differs } of await page.evaluate((view) => window.compare(view), view)) {
    assert.ok(covered > 0.1, `only ${covered} of the picture shows something`);
    assert.ok(differs <= most, `${differs} of the picture differs`);
  }
  assert.deepEqual(errors, []);
}

test("a skinned character, plain and compressed", async () => {
  const view = { url: "/examples/assets/character.fbx", times: [0.37], eye: [1.2, 1.3, 2.2], target: [0, 0.8, 0] };
  await assertAlike(view);
  await assertAlike({ ...view, options: { compress: true } });
});

const barbarian = `${root}/../shared/conformance/fbx/files/blender_293_barbarian_7400_binary.fbx`;
test("a textured character with morphs", {
  skip: !existsSync(barbarian) && "needs the public test files",
}, async () => {
  pages["/barbarian.fbx"] = readFileSync(barbarian);
  await assertAlike({ url: "/barbarian.fbx", times: [1.1], eye: [2, 5, 12], target: [0, 3.5, 0] });
});

test("a TGA with opacity, roughness, metalness and normal maps", async () => {
  const fbx = new Fbx({ creator: "Blender (stable FBX IO) - 3.4.1 - 4.37.1" });
  const grey = (level) => painted((u, v) => Array(3).fill(Math.round(255 * level(u, v))), 32);
  const ramps = Array.from({ length: 1024 }, (_, i) => [i >> 2, 8 * (i % 32), 200]).flat();
  const images = {
    DiffuseColor: tga({ width: 32, height: 32, data: ramps }),
    TransparencyFactor: grey((u, v) => Math.min(1, 3 * Math.hypot(u - 0.3, v - 0.3))),
    ShininessExponent: grey((u) => ((u * 6) % 2 < 1 ? 0.25 : 0.9)),
    ReflectionFactor: grey((_, v) => (v > 0.7 ? 1 : 0)),
    NormalMap: painted(
      (u, v) => [128 + Math.round(60 * Math.sin(9 * u)), 128 + Math.round(60 * Math.sin(9 * v)), 230],
      32,
    ),
  };
  const maps = Object.fromEntries(
    Object.entries(images).map(([name, bytes]) => [name, fbx.texture(`${name}.img`, { bytes })]),
  );
  const materials = [fbx.material("panel", { DiffuseColor: [1, 1, 1], Shininess: 25 }, { maps })];
  fbx.mesh("panel", { ...QUAD, materials, scale: [100, 100, 100], rotation: [-15, 10, 0] });
  pages["/maps.fbx"] = Buffer.from(fbx.binary());
  await assertAlike({ url: "/maps.fbx", times: [0], eye: [0.5, 0.5, 1.6], target: [0.5, 0.5, 0] });
});

// GLTFLoader does not play pointers, so the belts' stripes and the lamps stay as they are at rest.
test("the warehouse at three times", async () => {
  await assertAlike(
    { url: "/examples/assets/warehouse.raw3d", times: [9.3, 31.7, 68.1], eye: [4, 5, 5], target: [-0.5, 1, -5] },
    0.02,
  );
});
