import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { Fbx, QUAD } from "../js/support/fbx-writer.mjs";
import { difference, openViewer, openWith, solidImage, square } from "./viewer-support.mjs";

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
  assert.equal(await viewer.field("Clip").locator(":checked").innerText(), NOTE);
  assert.deepEqual(await viewer.page.evaluate(() => [window.broken, document.images.length]), [undefined, 0]);
}

/** A snapshot has no panel or transport, so its window is made as small as the original's canvas. */
async function openSnapshot(t, viewer, title) {
  const [canvas, bar] = await Promise.all(["canvas", ".bar"].map((part) => viewer.page.locator(part).boundingBox()));
  const at = await viewer.save("Still snapshot");
  const viewport = { width: canvas.width, height: canvas.height + bar.height };
  const snapshot = await openViewer(t, { at, viewport });
  await snapshot.shows(`${title} (snapshot)`);
  return { snapshot, at };
}

test("a saved page plays from disk with its images, and markup in a file stays text", async (t) => {
  const dropped = files();
  const viewer = await openWith(t, dropped);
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
  assert.deepEqual(Object.keys(contents).sort(), ["manifest", "snapshot", "wasm", "worker"]);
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
