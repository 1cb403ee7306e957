import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { root } from "./support.mjs";
import { CHARACTER, difference, openViewer, openWith, solidImage, square, writeFiles } from "./viewer-support.mjs";

const RED = solidImage([255, 0, 0]);
const GREEN = solidImage([0, 255, 0]);
const MOTION = join(root, "tests", "fixtures", "character-motion.fbx");

const textured = (image) => square({ image }).fbx.binary();

/** Runs `rigreel view` until the test ends, and gives the address that it prints. */
async function serveViewer(t, ...files) {
  const server = spawn(process.execPath, [join(root, "dist", "node", "cli.js"), "view", "--port", "0", ...files]);
  t.after(() => server.kill());
  const [line] = await once(createInterface(server.stdout), "line");
  const address = new URL(/http:\S+/.exec(line)[0]);
  address.searchParams.set("backend", "webgl");
  return { at: address.origin, query: `/${address.search}` };
}

test("a bad file and a cancelled load leave the scene playing", async (t) => {
  const viewer = await openViewer(t, { viewport: { width: 360, height: 400 } });
  const { page } = viewer;
  const place = writeFiles({
    "cut.fbx": readFileSync(CHARACTER).subarray(0, 9000),
    "notes.txt": "Buy milk.",
    "slow.fbx": textured("slow.bmp"),
    "slow.bmp": RED,
  });
  const stillPlays = async () => {
    await viewer.shows("character.fbx");
    const before = await viewer.time();
    await page.waitForFunction((time) => document.querySelector("input[type=range]").valueAsNumber !== time, before);
  };
  await viewer.shows("character.fbx");
  await viewer.button("Shadows").click();
  await viewer.button("Play").click();

  await viewer.drop(place("cut.fbx"));
  await page.getByRole("alert").getByText("TRUNCATED").waitFor();
  assert.match(await page.getByRole("alert").innerText(), /Could not open cut\.fbx/);
  await viewer.drop(place("notes.txt"));
  await page.getByRole("alert").getByText("UNKNOWN_FORMAT").waitFor();
  await stillPlays();

  // As on a slow network drive, the image does not arrive until the test lets it.
  await page.evaluate(() => {
    const { arrayBuffer } = Blob.prototype;
    File.prototype.arrayBuffer = function () {
      return new Promise((done) => Object.assign(window, { deliver: () => done(arrayBuffer.call(this)) }));
    };
  });
  await viewer.drop(place("slow.fbx"), place("slow.bmp"));
  await page.waitForFunction(() => "deliver" in window);
  await page.getByRole("progressbar", { name: "Reading slow.fbx" }).waitFor();
  const [worker] = page.workers();
  await Promise.all([worker.waitForEvent("close"), viewer.button("Cancel").click()]);
  await page.evaluate(() => window.deliver());
  await stillPlays();
  assert.equal(await page.getByRole("alert").innerText(), "");
});

test("images are found by name in a dropped folder, in any case and whatever the path", async (t) => {
  const viewer = await openViewer(t);
  const place = writeFiles({
    "job/a/crate.fbx": textured("D:\\art\\final\\WOOD.BMP"),
    "job/a/maps/wood.bmp": GREEN,
    "job/b/wood.bmp": RED,
  });
  await viewer.drop(place("job"));
  await viewer.shows("crate.fbx");
  assert.ok((await viewer.share("green")) > 0.2);
});

test("a missing image is reported, and can be dropped afterwards", async (t) => {
  const viewer = await openWith(t, { "crate.fbx": textured("wood.bmp") });
  await viewer.tab("File");
  const warning = viewer.page.locator(".warning", { hasText: "wood.bmp" });
  await warning.waitFor();
  assert.equal(await viewer.value("Saved in"), "metres, Y up");
  assert.match(await viewer.value("Loaded in"), /^[\d.]+ m?s$/);
  await viewer.field("Files to open").setInputFiles(writeFiles({ "Wood.bmp": RED })("Wood.bmp"));
  await warning.waitFor({ state: "detached" });
  assert.ok((await viewer.share("red")) > 0.2);
});

test("a Demo3D folder opens with its own files, and a hidden layer starts switched off", async (t) => {
  const model = `<e3d:Model xmlns:e3d="uri://emulate3d.com" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <Visuals>
      <V Name="Scene" Parent="" xsi:type="e3d:SceneVisual"><Id>1</Id></V>
      <V Name="Guard" Parent="1" xsi:type="e3d:BoxVisual"><Id>2</Id><P xsi:type="e3d:BoxProperties">
        <Width>1</Width><Height>1</Height><Depth>1</Depth><Layer>Safety</Layer>
        <Material><MeshMaterial xsi:type="e3d:MeshMaterial"><Diffuse>-65536</Diffuse></MeshMaterial></Material>
      </P></V>
    </Visuals>
    <Resources><LayerLibrary><LayersFile>layers.csv</LayersFile></LayerLibrary></Resources>
  </e3d:Model>`;
  const place = writeFiles({
    "plant/cell.demo3dx/Model.demo3dx": model,
    "plant/cell.demo3dx/Layers.csv": "Name,Visible,Color\nSafety,False,#FFFFFF\n",
    "plant/layers.csv": "Name,Visible,Color\nSafety,True,#FFFFFF\n",
  });
  // A page from a server lists a folder in another way than one from disk.
  const viewer = await openViewer(t, await serveViewer(t));
  await viewer.drop(place("plant"));
  await viewer.shows("cell.demo3dx");
  assert.equal(await viewer.share("red"), 0);
  await viewer.tab("Scene");
  await viewer.page.getByRole("switch", { name: "Safety", checked: false }).click();
  await viewer.button("Frame all").click();
  assert.ok((await viewer.share("red")) > 0.15);
});

test("several models give a choice, and a motion file becomes a clip of the character", async (t) => {
  const viewer = await openViewer(t);
  const { page } = viewer;
  await viewer.shows("character.fbx");
  await viewer.field("Clip").selectOption("Wave");
  await viewer.scrub(0.5);
  const own = await viewer.picture();

  await viewer.drop(MOTION, writeFiles({ "fox.fbx": readFileSync(CHARACTER) })("fox.fbx"));
  await page.getByRole("dialog").getByRole("button", { name: "fox.fbx" }).click();
  await viewer.button("Add as clips").click();
  await page.getByText("Playing character-motion on fox.fbx.").waitFor();
  await viewer.scrub(0.5);
  assert.ok(difference(own, await viewer.picture()) < 0.005, "the motion file holds the same wave");

  await viewer.drop(MOTION);
  await viewer.button("Open character-motion.fbx on its own").click();
  await viewer.shows("character-motion.fbx");
  await page.getByRole("button", { name: "Skeleton", pressed: true }).waitFor();
});

test("rigreel view opens its file with the images beside it, and ?open= reaches nowhere else", async (t) => {
  const place = writeFiles({ "my crate #1.fbx": textured("maps\\wood grain.bmp"), "Wood Grain.bmp": GREEN });
  const { at, query } = await serveViewer(t, place("my crate #1.fbx"));
  const viewer = await openViewer(t, { at, query });
  const { page } = viewer;
  await viewer.shows("my crate #1.fbx");
  assert.ok((await viewer.share("green")) > 0.2);

  const fetched = [];
  page.on("request", (request) => request.resourceType() === "fetch" && fetched.push(request.url()));
  for (const path of [`${at}/package.json`, `${at.slice(5)}/package.json`, "../package.json"]) {
    await page.goto(`${at}/?backend=webgl&open=${encodeURIComponent(path)}`);
    await page.getByRole("alert").getByText("can only name a path below").waitFor();
  }
  assert.deepEqual(fetched, []);
});
