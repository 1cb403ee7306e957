import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { Fbx, QUAD } from "../../js/support/fbx-writer.mjs";
import { track } from "../../js/support/raw3d-writer.mjs";
import { png, Set3d } from "../../js/support/three-scenes.mjs";
import {
  difference,
  openEmpty,
  openViewer,
  openWith,
  slider,
  solidImage,
  square,
  VIEWER,
  writeFiles,
} from "./support.mjs";
import { openTab } from "./tabs.mjs";

const NAME = "<img src=x onerror=window.broken=1>";
const NOTE = "</script><script>window.broken=1</script><!--";
const FILE_NAME = "<img src=y onerror=window.broken=1>.fbx";
const GREEN = solidImage([0, 255, 0]);
const HIDDEN_IMAGE = solidImage([1, 2, 253]);

/** A green square that slides, with markup in every text, and a hidden square with an image of its own. */
function files() {
  const { fbx, node } = square({ name: NAME, image: "secret-folder\\grass.bmp", user: { "secret-note": NOTE } });
  const image = { path: "hidden.bmp", bytes: HIDDEN_IMAGE };
  square({ name: "secret-part", image, properties: { Visibility: 0 } }, fbx);
  fbx.clip(NOTE, { stop: 2 }).animate(node, "Lcl Translation", { x: { times: [0, 2], values: [0, 1] } });
  return { [FILE_NAME]: fbx.binary(), "grass.bmp": GREEN };
}

function embedded(path) {
  const pieces = readFileSync(path, "utf8").matchAll(/<script type="text\/plain" data-embedded="([\w.-]+)">([^<]*)/g);
  return Object.fromEntries(Array.from(pieces, ([, key, text]) => [key, Buffer.from(text, "base64")]));
}

async function expectPlainText(viewer) {
  await viewer.page.getByRole("treeitem", { name: NAME }).click();
  assert.equal(await viewer.page.locator("#node-name").innerText(), NAME);
  assert.equal(await viewer.value("secret-note"), NOTE);
  assert.equal(await viewer.chosen("Clip"), NOTE);
  assert.deepEqual(await viewer.page.evaluate(() => [window.broken, document.images.length]), [undefined, 0]);
}

/** A snapshot has no panel or transport, so its window is made as small as the original's canvas. */
async function openSnapshot(t, viewer, title) {
  const [canvas, bar] = await Promise.all([".picture", ".bar"].map((part) => viewer.page.locator(part).boundingBox()));
  const at = await viewer.save("Still snapshot");
  const viewport = { width: canvas.width, height: canvas.height + bar.height };
  const snapshot = await openViewer(t, { at, viewport });
  await snapshot.shows(`${title} (snapshot)`);
  return { snapshot, at };
}

test("a saved page plays from disk with its images, and markup in a file stays text", async (t) => {
  const dropped = files();
  const place = writeFiles(dropped);
  const viewer = await openEmpty(t);
  await viewer.drop(...Object.keys(dropped).map(place));
  await viewer.shows(FILE_NAME);
  // What is saved is what was opened, whatever has become of the files since.
  for (const name of Object.keys(dropped)) writeFileSync(place(name), "exported again");
  await expectPlainText(viewer);
  await viewer.scrub(0.5);
  const at = await viewer.save("Playable page");
  assert.deepEqual(embedded(at)["file-0"], Buffer.from(dropped[FILE_NAME]));

  const saved = await openViewer(t, { at });
  await saved.shows(FILE_NAME);
  assert.equal(await saved.time(), 0.5);
  assert.ok((await saved.share("green")) > 0.05);
  await expectPlainText(saved);
  await saved.scrub(2);
  assert.equal(await saved.value("World (m)"), "1.000 0.000 0.000");

  // It needs nothing beside it, and leaves the samples behind.
  const requests = [];
  saved.page.on("request", (request) => requests.push(request.url()));
  await saved.page.reload();
  await saved.shows(FILE_NAME);
  const outside = requests.filter((url) => !/^(blob|data):/.test(url)).map((url) => url.split("?")[0]);
  assert.deepEqual(outside, [pathToFileURL(at).href]);
  assert.deepEqual(Object.keys(embedded(at)), ["program", "file-0", "file-1", "manifest"]);

  // A saved page saves again without growing.
  assert.deepEqual(Object.keys(embedded(await saved.save("Playable page"))), Object.keys(embedded(at)));
});

test("a snapshot holds the picture and nothing else of the file", async (t) => {
  const viewer = await openWith(t, files());
  await viewer.scrub(1.5);
  const { snapshot, at } = await openSnapshot(t, viewer, FILE_NAME);
  assert.ok((await snapshot.share("green")) > 0.05);
  assert.ok(difference(await viewer.picture(), await snapshot.picture()) < 0.03);
  assert.equal(await snapshot.field("Time").isVisible(), false);
  assert.equal(await snapshot.page.evaluate(() => window.broken), undefined);

  const contents = embedded(at);
  assert.deepEqual(Object.keys(contents).sort(), ["manifest", "program", "snapshot"]);
  const data = gunzipSync(contents.snapshot);
  assert.ok(data.includes(GREEN));
  const everything = Buffer.concat([data, contents.manifest, readFileSync(at)]);
  for (const secret of ["secret-", "grass.bmp", NAME, NOTE, HIDDEN_IMAGE]) {
    assert.ok(!everything.includes(secret), `it holds ${secret}`);
  }
});

test("a snapshot keeps a skinned character's pose", async (t) => {
  const viewer = await openViewer(t);
  await viewer.shows("character.fbx");
  await viewer.button("Ground").click();
  await viewer.field("Clip").selectOption("Wave");
  const start = await viewer.picture();
  await viewer.scrub(0.8);
  const waving = await viewer.picture();
  const picture = await (await openSnapshot(t, viewer, "character.fbx")).snapshot.picture();
  assert.ok(difference(waving, picture) < 0.001);
  assert.ok(difference(start, picture) > 0.005);
});

test("a snapshot does not glow where the image of a glow is missing", async (t) => {
  const fbx = new Fbx({ unit: 100 });
  const maps = { EmissiveColor: fbx.texture("lost.png") };
  fbx.mesh("square", { ...QUAD, materials: [fbx.material("paint", { DiffuseColor: [1, 0, 0] }, { maps })] });
  const viewer = await openWith(t, { "glow.fbx": fbx.binary() });
  assert.ok((await (await openSnapshot(t, viewer, "glow.fbx")).snapshot.share("red")) > 0.05);
});

/** Saves a playable page, opens it, and expects the same picture. */
async function reopen(t, viewer, title) {
  const saved = await openViewer(t, { at: await viewer.save("Playable page") });
  await saved.shows(title);
  assert.ok(difference(await viewer.picture(), await saved.picture()) < 0.001);
  return saved;
}

test("a saved page keeps following a figure far from its start, with its speed, loop and range", async (t) => {
  const { fbx, node } = square({ name: "walker", color: [1, 0, 0] });
  fbx.clip("walk", { stop: 20 }).animate(node, "Lcl Translation", { x: { times: [0, 20], values: [0, 100] } });
  const viewer = await openWith(t, { "walk.fbx": fbx.binary() });
  await viewer.scrub(11);
  for (const key of ["a", "a", "l", "i"]) await viewer.page.keyboard.press(key);
  await viewer.field("Speed").selectOption("0.25");
  const saved = await reopen(t, viewer, "walk.fbx");
  assert.equal(await saved.chosen("Camera"), "Following walker");
  assert.equal(await saved.chosen("Speed"), "0.25×");
  assert.equal(await saved.button("Loop").getAttribute("aria-pressed"), "false");
  assert.equal(await saved.field("Range start").inputValue(), "11.000");
  await saved.scrub(18);
  assert.ok((await saved.share("red")) > 0.1);
});

test("a saved page keeps Frame all in place of the default view", async (t) => {
  const set = new Set3d();
  set.tile("tile", [0, 1], set.unlit([1, 0, 0]));
  set.add("views", { Name: "Default View", Position: [0, 1, -30], Target: [0, 1, 0] });
  const viewer = await openWith(t, { "hall.raw3d": set.bytes() });
  assert.equal(await viewer.chosen("Camera"), "Default View");
  await viewer.button("Frame all").click();
  assert.equal(await (await reopen(t, viewer, "hall.raw3d")).chosen("Camera"), "Orbit");
});

test("a saved page keeps looking through a camera that moves", async (t) => {
  const { fbx } = square({ color: [1, 0, 0] });
  // An FBX camera looks along its +X.
  const camera = fbx.camera("dolly", {}, { translation: [0.5, 0.5, 8], rotation: [0, 90, 0] });
  fbx.clip("shot").animate(camera, "Lcl Translation", { x: 0.5, y: 0.5, z: { times: [0, 1], values: [8, 4] } });
  const viewer = await openWith(t, { "shot.fbx": fbx.binary() });
  await viewer.field("Camera").selectOption({ label: "dolly" });
  const saved = await reopen(t, viewer, "shot.fbx");
  const far = await saved.share("red");
  await saved.scrub(1);
  const growth = (await saved.share("red")) / far;
  assert.ok(Math.abs(growth - 4) < 0.4, `half as far, it covers ${growth} times as much`);
});

test("a snapshot leaves out faded labels and parts and hidden vertices, and keeps its ground and light", async (t) => {
  const set = new Set3d();
  const image = png([[[1, 2, 253]]]);
  const corners = (x, y, z, side) => [x, y, z, x + side, y, z, x + side, y - side, z, x, y - side, z];
  const positions = [...corners(0, 2, 0, 1), ...corners(2, 2, 1.2345, 1), ...corners(-3, 3, 5.4321, 6)];
  const [normals, uvs] = [positions.map((_, at) => -(at % 3 === 2)), positions.slice(0, 24)];
  const quad = (first) => [0, 1, 2, 0, 2, 3].map((corner) => first + corner);
  const Mesh = set.add("meshes", { positions, normals, uvs, indices: [quad(0), quad(4)] });
  const wall = set.add("meshes", { VertexBuffer: 0, IndexBuffers: 0 });
  set.add("indexBuffers", { Path: set.entry(Uint16Array.from(quad(8))) });
  const faded = set.lit([1, 1, 1], { Texture: set.texture(image) });
  const Node = set.add("nodes", { Name: "sign", Mesh, Materials: [set.lit([1, 0, 0]), faded] });
  set.add("updates", track("Material", { Node, Index: 1, Name: "Transparency" }, [0, 1], [0, 1]));
  const ink = set.lit([1, 1, 1]);
  const label = set.add("nodes", { Text: set.add("texts", { Value: "secret-label", Size: 0.2 }), Materials: ink });
  set.add("updates", track("Material", { Node: label, Name: "Transparency" }, [0, 1], [0, 1]));
  set.add("nodes", { Text: set.add("texts", { Value: "plain-label", Size: 0.3, Material: ink }), Location: [0, 3, 0] });
  set.add("nodes", {
    Name: "wall",
    Mesh: wall,
    Materials: set.lit([0, 1, 0]),
    Layer: set.add("layers", { Name: "Walls" }),
  });

  const viewer = await openWith(t, { "site.raw3d": set.bytes() });
  await viewer.scrub(1);
  assert.ok((await viewer.share("green")) > 0.05);
  await viewer.tab("Scene");
  await viewer.page.getByRole("switch", { name: "Walls" }).uncheck();
  const { snapshot, at } = await openSnapshot(t, viewer, "site.raw3d");
  assert.ok((await snapshot.share("red")) > 0.002);
  assert.ok(difference(await viewer.picture(), await snapshot.picture()) < 0.0005);
  const data = gunzipSync(embedded(at).snapshot);
  assert.ok(data.includes("plain-label"));
  const depths = [1.2345, 5.4321].flatMap((z) => [z, -z]).map((z) => Buffer.from(Float32Array.of(z).buffer));
  for (const secret of ["secret-label", image, ...depths]) assert.ok(!data.includes(secret), `it holds ${secret}`);
});

test("a saved page that is cut short, or dropped on the viewer, gets the true cause", async (t) => {
  const viewer = await openWith(t, { "slider.fbx": slider() });
  const at = await viewer.save("Playable page");
  await viewer.drop(at);
  await viewer.says("It is a saved page");

  const whole = readFileSync(at);
  assert.ok(whole.length < readFileSync(VIEWER).length);
  for (const length of [whole.length >> 1, whole.length - 100]) {
    const page = await openTab(
      t,
      pathToFileURL(writeFiles({ "cut.html": whole.subarray(0, length) })("cut.html")).href,
    );
    assert.match(await page.getByRole("alert").innerText(), /^This page was cut short/);
  }
});

test("the file's own lights can be switched on, and both kinds of page keep them", async (t) => {
  const { fbx } = square();
  // A directional light shines along its -Y, which this turns towards the square.
  fbx.light("sun", { LightType: 1, Color: [0, 1, 0], Intensity: 100 }, { rotation: [90, 0, 0] });
  const viewer = await openWith(t, { "lit.fbx": fbx.binary() });
  const white = await viewer.picture();
  await viewer.button("The file's lights").click();
  await viewer.page.getByRole("button", { name: "The file's lights", pressed: true }).waitFor();
  assert.ok(difference(white, await viewer.picture()) > 0.2);
  await reopen(t, viewer, "lit.fbx");
  const { snapshot } = await openSnapshot(t, viewer, "lit.fbx");
  assert.ok(difference(await viewer.picture(), await snapshot.picture()) < 0.001);
});
