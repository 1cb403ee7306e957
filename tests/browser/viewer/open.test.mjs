import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Fbx } from "../../js/support/fbx-writer.mjs";
import { zip } from "../../js/support/zip-writer.mjs";
import { root } from "../support.mjs";
import {
  BACKEND,
  CHARACTER,
  difference,
  MOTION,
  openEmpty,
  openViewer,
  openWith,
  slider,
  solidImage,
  square,
  writeFiles,
} from "./support.mjs";
import { untilHeard } from "./tabs.mjs";

const RED = solidImage([255, 0, 0]);
const GREEN = solidImage([0, 255, 0]);

const RISE = { times: [0, 1], values: [0, 1] };

const textured = (image) => square({ image }).fbx.binary();

/** A square on an arm of `joints` joints, with a clip of its own, at 24 frames a second. */
function arm(joints = 4) {
  const { fbx, node } = square({ color: [1, 0, 0] }, new Fbx({ unit: 100, settings: { TimeMode: 11 } }));
  const bones = chain(fbx, "link", joints);
  fbx.skin(node, [{ bone: bones[0], points: [0, 1, 2, 3] }]);
  fbx.clip("own").animate(bones[0], "Lcl Translation", { y: RISE });
  return fbx.binary();
}

/** One second at 30 frames a second, in which every joint turns, and so do `extras` other nodes. */
function take(name, joints, extras = 0) {
  const fbx = new Fbx({ unit: 100 });
  const nodes = [...chain(fbx, name, joints), ...Array.from({ length: extras }, (_, at) => fbx.node(`marker ${at}`))];
  const clip = fbx.clip("Take 001");
  for (const node of nodes) clip.animate(node, "Lcl Rotation", { z: { times: [0, 1], values: [0, 30] } });
  return fbx.binary();
}

function chain(fbx, name, joints) {
  const bones = [];
  for (let at = 0; at < joints; at++) {
    bones.push(fbx.joint(`${name}${at}`, { parent: bones.at(-1), translation: [at ? 0.2 : 0, 0, 0] }));
  }
  return bones;
}

/** As on a slow network drive, files of that name do not arrive until the test calls the function that this gives. */
async function delay({ page }, name) {
  await page.evaluate((slow) => {
    const { arrayBuffer } = Blob.prototype;
    const gate = new Promise((open) => Object.assign(window, { deliver: open, waiting: false }));
    const late = (read) => {
      window.waiting = true;
      return gate.then(read);
    };
    File.prototype.arrayBuffer = function () {
      return this.name === slow ? late(() => arrayBuffer.call(this)) : arrayBuffer.call(this);
    };
  }, name);
  return {
    reached: () => page.waitForFunction(() => window.waiting),
    end: () => page.evaluate(() => window.deliver()),
  };
}

/** Runs `rigreel view` until the test ends, and gives the address that it prints. */
async function serveViewer(t, ...files) {
  const server = spawn(process.execPath, [join(root, "dist", "node", "cli.js"), "view", "--port", "0", ...files]);
  t.after(() => server.kill());
  const [line] = await once(createInterface(server.stdout), "line");
  const address = new URL(/http:\S+/.exec(line)[0]);
  address.searchParams.set("backend", BACKEND);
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
  // Drawn on a processor, they would take the time from the loads.
  for (const name of ["Shadows", "Ground", "Play"]) await viewer.button(name).click();

  await viewer.drop(place("cut.fbx"));
  await page.getByRole("alert").getByText("TRUNCATED").waitFor();
  assert.match(await page.getByRole("alert").innerText(), /Could not open cut\.fbx/);
  await viewer.drop(place("notes.txt"));
  await page.getByRole("alert").getByText("UNKNOWN_FORMAT").waitFor();
  await stillPlays();

  const slow = await delay(viewer, "slow.bmp");
  const [worker] = await Promise.all([page.waitForEvent("worker"), viewer.drop(place("slow.fbx"), place("slow.bmp"))]);
  await slow.reached();
  await page.getByRole("progressbar", { name: "Reading slow.fbx" }).waitFor();
  await Promise.all([worker.waitForEvent("close"), viewer.button("Cancel").click()]);
  await slow.end();
  await stillPlays();
  assert.equal(await page.getByRole("alert").innerText(), "");
});

test("images are found by name in a dropped folder, in any case and whatever the path", async (t) => {
  const viewer = await openEmpty(t);
  const place = writeFiles({
    "job/a/crate.fbx": textured("D:\\art\\final\\WOOD.BMP"),
    "job/a/maps/wood.bmp": GREEN,
    "job/b/wood.bmp": RED,
  });
  await viewer.drop(place("job"));
  await viewer.shows("crate.fbx");
  assert.ok((await viewer.share("green")) > 0.2);
});

test("missing images get a notice, and dropping them changes nothing but the textures", async (t) => {
  const { fbx } = square({ name: "crate", image: "wood.tga" });
  square({ name: "lid", color: [0, 0, 1], translation: [2, 0, 0] }, fbx);
  const viewer = await openWith(t, { "crate.fbx": fbx.binary() }, { viewport: { width: 360, height: 640 } });
  const { page } = viewer;
  await viewer.says("1 image is missing: wood.tga.");
  await viewer.button("Details").click();
  await page.getByRole("treeitem", { name: "lid" }).click();
  for (const key of ["h", "a", "a", "-", "-", "-"]) await page.keyboard.press(key);

  await viewer.dropFiles({ "wood.tga": "not an image" });
  await viewer.says("1 image could not be read.");
  const clutter = { "maps/Thumbs.db": "x", "maps/read me.txt": "x", "maps/.DS_Store": "x" };
  await viewer.drop(writeFiles({ "maps/Wood.bmp": RED, "maps/stone.bmp": RED, ...clutter })("maps"));
  assert.equal(await viewer.says("does not use"), "crate.fbx does not use stone.bmp.");
  const red = await viewer.patch("red");
  assert.ok(red.share > 0.01);

  const wood = writeFiles({ "wood.bmp": GREEN })("wood.bmp");
  await untilHeard(page, "change", () => viewer.field("Files to open").setInputFiles(wood));
  await viewer.idle();
  const green = await viewer.patch("green");
  for (const key of ["share", "x", "y"]) assert.ok(Math.abs(green[key] - red[key]) < 0.003, key);
  assert.equal(await viewer.value("State"), "Hidden in the viewer");
  await viewer.button("Frame all").click();
  assert.ok((await viewer.share("green")) > green.share * 2, "the view was the user's until now");
  await viewer.tab("File");
  assert.equal(await page.locator(".warning").count(), 0);
  assert.equal(await viewer.value("Saved in"), "metres, Y up");
});

test("a load goes on while a page is saved, and an image that is dropped meanwhile waits for it", async (t) => {
  const viewer = await openWith(t, { "slider.fbx": slider() });
  const slow = await delay(viewer, "crate.fbx");
  await viewer.dropFiles({ "crate.fbx": textured("wood.bmp") });
  await slow.reached();
  await viewer.dropFiles({ "wood.bmp": GREEN });
  assert.match(await viewer.save("Playable page"), /slider\.html$/);
  await slow.end();
  await viewer.shows("crate.fbx");
  assert.ok((await viewer.share("green")) > 0.2);
  assert.equal(await viewer.page.locator(".card").count(), 0);

  const bad = await delay(viewer, "cut.fbx");
  await viewer.dropFiles({ "cut.fbx": slider().subarray(0, 600) });
  await bad.reached();
  await viewer.dropFiles({ "stone.bmp": RED });
  await bad.end();
  assert.match(await viewer.says("does not use stone.bmp"), /TRUNCATED/, "the failure is still told");
});

test("a ZIP with an FBX and its images opens, and so do a gzipped FBX, a ZIP of images and a pack of motions", async (t) => {
  const viewer = await openWith(t, { "pack.zip": zip({ "a/crate.fbx": textured("wood.bmp"), "a/wood.bmp": GREEN }) });
  assert.ok((await viewer.share("green")) > 0.2);
  await viewer.dropFiles({ "wood.bmp": RED });
  await viewer.says("pack.zip keeps its own wood.bmp.");
  const images = (wood) => zip({ "maps/wood.bmp": wood, "licence.txt": "Free" });
  await viewer.dropFiles({ "crate.fbx.gz": gzipSync(textured("wood.bmp")), "textures.zip": images(RED) });
  await viewer.shows("crate.fbx.gz");
  assert.ok((await viewer.share("red")) > 0.2);
  await viewer.dropFiles({ "textures.zip": images(GREEN) });
  await viewer.idle();
  assert.ok((await viewer.share("green")) > 0.2);
  await viewer.dropFiles({
    "moves.zip": zip({ "arm.fbx": arm(), "a.fbx": take("link", 4), "b.fbx": take("link", 4) }),
  });
  await viewer.says("Added 2 clips. Playing a on arm.fbx.");
});

test("the first clip that moves is played, and a switch plays the keys beyond its declared span", async (t) => {
  const { fbx, node } = square();
  fbx.clip("Take 001");
  fbx.clip("long", { stop: 1 }).animate(node, "Lcl Translation", { x: { times: [0, 5], values: [0, 5] } });
  const viewer = await openWith(t, { "stock.fbx": fbx.binary() });
  assert.equal(await viewer.chosen("Clip"), "long");
  assert.equal(await viewer.field("Time").getAttribute("max"), "1");
  await viewer.tab("Scene");
  await viewer.page.getByRole("switch", { name: "Play every key" }).click();
  await viewer.idle();
  assert.equal(await viewer.chosen("Clip"), "long");
  assert.equal(await viewer.field("Time").getAttribute("max"), "5");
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
  const viewer = await openEmpty(t, { at: (await serveViewer(t)).at });
  await viewer.drop(place("plant/cell.demo3dx/Model.demo3dx"));
  await viewer.says("Open its whole folder");
  await viewer.drop(place("plant"));
  await viewer.shows("cell.demo3dx");
  assert.equal(await viewer.page.locator(".card").count(), 0, "a project needs no thumbnail");
  assert.equal(await viewer.share("red"), 0);
  await viewer.tab("Scene");
  await viewer.page.getByRole("switch", { name: "Safety", checked: false }).click();
  await viewer.button("Frame all").click();
  assert.ok((await viewer.share("red")) > 0.15);

  // Nothing in it can move, so a motion was not meant for it.
  await viewer.dropFiles({ "bend.fbx": take("link", 4) });
  await viewer.shows("bend.fbx");
});

test("a character and a motion that are dropped together play together", async (t) => {
  const viewer = await openEmpty(t);
  await viewer.drop(MOTION, writeFiles({ "fox.fbx": readFileSync(CHARACTER) })("fox.fbx"));
  await viewer.says("Playing character-motion on fox.fbx.");
  await viewer.scrub(0.5);
  const added = await viewer.picture();
  await viewer.field("Clip").selectOption("Wave");
  await viewer.scrub(0.5);
  assert.ok(difference(added, await viewer.picture()) < 0.005, "the motion file holds the same wave");

  await viewer.drop(MOTION);
  await viewer.button("Open character-motion.fbx on its own").click();
  await viewer.shows("character-motion.fbx");
  await viewer.page.getByRole("button", { name: "Skeleton", pressed: true }).waitFor();
});

test("motions join the character at their own rate and under names that differ, or leave it be", async (t) => {
  const viewer = await openWith(t, { "first.fbx": arm() });
  const bare = new Fbx();
  chain(bare, "link", 4);
  await viewer.dropFiles({ "skeleton.fbx": bare.binary() });
  await viewer.shows("skeleton.fbx");
  await viewer.dropFiles({ "arm.fbx": arm() });
  await viewer.shows("arm.fbx");
  await viewer.button("Next frame").click();
  assert.equal(await viewer.time(), Number((1 / 24).toPrecision(15)));

  await viewer.dropFiles({ "bend.fbx": take("link", 4), "crowded.fbx": take("link", 3, 40), "cut.fbx": "Kaydara" });
  assert.match(await viewer.says("Added 2 clips"), /^cut\.fbx was left out\./);
  await viewer.button("Next frame").click();
  assert.equal(await viewer.time(), Number((1 / 30).toPrecision(15)));
  assert.equal(await viewer.field("Go to frame").inputValue(), "1");

  await viewer.dropFiles({ "bend.fbx": take("link", 4) });
  await viewer.says("Playing bend (2) on arm.fbx.");
  await viewer.dropFiles({ "tail.fbx": take("tail", 4) });
  await viewer.says("tail.fbx was left out.");
  await viewer.shows("arm.fbx");
  assert.deepEqual(await viewer.clips(), ["own", "bend", "crowded", "bend (2)"]);

  // A motion that brings a character takes the place of this one, but there is a way back.
  await viewer.dropFiles({ "skinned.fbx": arm() });
  await viewer.button("Play its motion on arm.fbx instead").click();
  await viewer.says("Playing skinned on arm.fbx.");
  assert.deepEqual(await viewer.clips(), ["own", "bend", "crowded", "bend (2)", "skinned"]);

  // The click that ends a renaming counts too.
  await viewer.tab("Scene");
  await viewer.button("Rename bend").click();
  await viewer.page.keyboard.type("flex");
  await viewer.button("Remove crowded").click();
  assert.deepEqual(await viewer.clips(), ["own", "flex", "bend (2)", "skinned"]);
});

test("several characters give a choice, which outlives a bad drop and a cancel", async (t) => {
  const viewer = await openEmpty(t);
  const { page } = viewer;
  await viewer.dropFiles({ "a.fbx": arm(), "b.fbx": arm(), "bend.fbx": take("link", 4) });
  await page.getByRole("dialog").getByRole("button", { name: "a.fbx" }).click();
  await viewer.shows("a.fbx");
  const slow = await delay(viewer, "b.fbx");
  await viewer.button("Add as clips").click();
  await slow.reached();
  await viewer.button("Cancel").click();
  await slow.end();
  await viewer.idle();
  assert.equal(await page.locator(".card").count(), 0);

  await viewer.dropFiles({ "notes.txt": "Buy milk." });
  await viewer.says("UNKNOWN_FORMAT");
  await viewer.button("Dropped files").click();
  await viewer.button("Add their motions to a.fbx").click();
  await viewer.says("Added 2 clips");
  assert.deepEqual(await viewer.clips(), ["own", "b", "bend"]);
});

test("rigreel view opens its file with the images beside it, and ?open= reaches nowhere else", async (t) => {
  const place = writeFiles({ "my crate #1.fbx": textured("maps\\wood grain.bmp") });
  const { at, query } = await serveViewer(t, place("my crate #1.fbx"));
  const viewer = await openViewer(t, { at, query, expectedErrors: /Failed to load resource/ });
  const { page } = viewer;
  await viewer.says("1 image is missing");
  writeFileSync(place("Wood Grain.bmp"), GREEN);
  await page.reload();
  await viewer.shows("my crate #1.fbx");
  assert.ok((await viewer.share("green")) > 0.2);

  await page.route("**/files/*", (route) => route.abort());
  await page.reload();
  await viewer.says("The server could not be reached.");

  const fetched = [];
  page.on("request", (request) => request.resourceType() === "fetch" && fetched.push(request.url()));
  for (const path of [`${at}/package.json`, `${at.slice(5)}/package.json`, "../package.json"]) {
    await page.goto(`${at}/?backend=${BACKEND}&open=${encodeURIComponent(path)}`);
    await page.getByRole("alert").getByText("can only name a path below").waitFor();
  }
  assert.deepEqual(fetched, []);
});
