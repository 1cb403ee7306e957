import assert from "node:assert/strict";
import { test } from "node:test";
import { Fbx } from "../js/support/fbx-writer.mjs";
import { track } from "../js/support/raw3d-writer.mjs";
import { Set3d } from "../js/support/three-scenes.mjs";
import { difference, openViewer, openWith, square, WAREHOUSE, writeFiles } from "./viewer-support.mjs";

/** A red square that slides 2 m along X in 2 s, or rises 1 m in 1 s. The file runs at 30 frames a second. */
function slider() {
  const { fbx, node } = square({ name: "slider", color: [1, 0, 0], user: { Serial: "A-17" } });
  fbx.clip("slide", { stop: 2 }).animate(node, "Lcl Translation", { x: { times: [0, 2], values: [0, 2] } });
  fbx.clip("rise", { stop: 1 }).animate(node, "Lcl Translation", { y: { times: [0, 1], values: [0, 1] } });
  return fbx.binary();
}

test("it opens playing the character, on WebGPU where there is one", async (t) => {
  const viewport = { width: 360, height: 400 };
  const viewer = await openViewer(t, { query: "", reducedMotion: "no-preference", viewport });
  await viewer.page.waitForFunction(() => document.querySelector("input[type=range]").valueAsNumber > 0);
  await viewer.page.keyboard.press("Space");
  await viewer.button("Play").waitFor();
  assert.equal(await viewer.page.locator("#backend").innerText(), "WebGPU");
  assert.equal(await viewer.page.evaluate(() => document.documentElement.scrollWidth), viewport.width);

  await viewer.scrub(0);
  const first = await viewer.picture();
  await viewer.scrub(0.3);
  assert.ok(difference(first, await viewer.picture()) > 0.002, "a seek changes the picture");
  await viewer.scrub(0);
  assert.equal(difference(first, await viewer.picture()), 0, "and a seek back restores it");
});

test("the slider, the keys and the clip list move a selected node's values", async (t) => {
  const viewer = await openWith(t, { "slider.fbx": slider() });
  const { page } = viewer;
  assert.equal(await page.locator("#backend").innerText(), "WebGL");
  await page.getByRole("treeitem", { name: "slider" }).click();
  assert.equal(await viewer.value("Serial"), "A-17");

  await viewer.scrub(0.5);
  assert.equal(await viewer.value("World (m)"), "0.500 0.000 0.000");
  await page.keyboard.press("ArrowRight");
  assert.equal(await viewer.value("World (m)"), "0.533 0.000 0.000");
  await page.keyboard.press("Shift+ArrowLeft");
  assert.match(await page.locator(".clock").innerText(), /^0\.200 \/ 2\.000 s\s+frame 6$/);

  await viewer.field("Clip").selectOption("rise");
  assert.equal(await viewer.field("Time").getAttribute("max"), "1");
  await viewer.button("Next frame").click();
  assert.equal(await viewer.value("World (m)"), "0.000 0.033 0.000");

  await viewer.button("Loop").click();
  await viewer.field("Speed").selectOption("4");
  await page.keyboard.press("Space");
  await page.waitForFunction(() => document.querySelector("input[type=range]").valueAsNumber === 1);
  await viewer.button("Play").waitFor();
  assert.equal(await viewer.value("World (m)"), "0.000 1.000 0.000");
});

test("a click in the picture selects, following keeps the node in place, and a paused view is not drawn", async (t) => {
  const viewer = await openWith(t, { "slider.fbx": slider() });
  const { page } = viewer;
  await viewer.scrub(1);
  await page.locator("canvas").click();
  await page.getByRole("treeitem", { name: "slider", selected: true }).waitFor();

  await viewer.button("Ground").click();
  await viewer.button("Follow node").click();
  const followed = await viewer.picture();
  await viewer.scrub(2);
  assert.ok(difference(followed, await viewer.picture()) < 0.001);
  await viewer.button("Follow node").click();
  await viewer.scrub(1);
  assert.ok(difference(followed, await viewer.picture()) > 0.02);

  await page.evaluate(() => {
    const { clear } = WebGL2RenderingContext.prototype;
    window.clears = 0;
    WebGL2RenderingContext.prototype.clear = function (mask) {
      window.clears++;
      clear.call(this, mask);
    };
  });
  await page.waitForTimeout(300);
  assert.equal(await page.evaluate(() => window.clears), 0);
  await viewer.button("Hide node").click();
  assert.ok((await viewer.share("red")) < 0.001, "only the marker's X axis is left");
  assert.ok((await page.evaluate(() => window.clears)) > 0);
});

test("a recording has its views, layer switches and buttons", async (t) => {
  const viewer = await openViewer(t);
  const { page } = viewer;
  await viewer.drop(WAREHOUSE);
  await viewer.shows("warehouse.raw3d");
  assert.equal(await viewer.field("Camera").locator(":checked").innerText(), "Default View");
  await viewer.tab("Scene");
  const running = page.locator(".entry", { hasText: "Running" });
  assert.match(await running.innerText(), /On$/);
  await viewer.scrub(90);
  assert.match(await running.innerText(), /Off$/);

  const whole = await viewer.picture();
  await page.getByRole("switch", { name: "Equipment" }).uncheck();
  assert.ok(difference(whole, await viewer.picture()) > 0.1);
  await page.getByRole("switch", { name: "Equipment" }).check();
  assert.ok(difference(whole, await viewer.picture()) < 0.002);
  await viewer.field("Camera").selectOption({ label: "Overview" });
  assert.ok(difference(whole, await viewer.picture()) > 0.1);
});

test("a model is framed and lit alike at any size, whatever its cameras and lights", async (t) => {
  const sized = (size) => {
    const { fbx } = square({ color: [1, 0, 0], scale: [size, size, size], translation: [9 * size, 0, 0] });
    fbx.light("dark", { Intensity: 0 }, { translation: [0, 1e4 * size, 0] });
    // An FBX camera looks along its +X.
    fbx.camera("away", {}, { translation: [1e4 * size, 0, 0] });
    return fbx.binary();
  };
  const viewer = await openWith(t, { "small.fbx": sized(1e-4) });
  const small = await viewer.share("red");
  await viewer.drop(writeFiles({ "large.fbx": sized(1e4) })("large.fbx"));
  await viewer.shows("large.fbx");
  assert.ok(small > 0.2 && small < 0.8, `it fills ${small} of the picture`);
  assert.ok(Math.abs((await viewer.share("red")) - small) < 0.01);
  await viewer.field("Camera").selectOption({ label: "away" });
  assert.equal(await viewer.share("red"), 0);
  await viewer.button("Frame all").click();
  assert.equal(await viewer.field("Camera").locator(":checked").innerText(), "Orbit");
});

test("a figure that travels far is followed", async (t) => {
  const fbx = new Fbx();
  const hip = fbx.joint("hip");
  fbx.joint("head", { parent: hip, translation: [0, 80, 0] });
  fbx.clip("run", { stop: 10 }).animate(hip, "Lcl Translation", { x: { times: [0, 10], values: [0, 5000] } });
  const viewer = await openWith(t, { "run.fbx": fbx.binary() });
  assert.equal(await viewer.field("Camera").locator(":checked").innerText(), "Following hip");
  await viewer.button("Ground").click();
  const start = await viewer.picture();
  await viewer.scrub(10);
  assert.ok(difference(start, await viewer.picture()) < 0.001);
  await viewer.field("Camera").selectOption("Orbit");
  await viewer.scrub(0);
  assert.ok(difference(start, await viewer.picture()) > 0.002);
});

test("a recording is framed on what appears only later, or only for a while", async (t) => {
  const set = new Set3d();
  set.tile("first", [0, 1], set.unlit([0, 1, 0]));
  const Node = set.tile("later", [12, 1], set.unlit([1, 0, 0]));
  set.add("updates", track("Delete", { Node }, [0, 1, 3, 100], ["True", "False", "True", "True"]));
  const viewer = await openWith(t, { "late.raw3d": set.bytes() });
  await viewer.scrub(2);
  for (const color of ["red", "green"]) assert.ok((await viewer.share(color)) > 0.001, color);
});

test("a phone on its side keeps the picture beside the open panel", async (t) => {
  const viewer = await openViewer(t, { viewport: { width: 667, height: 375 } });
  await viewer.button("Details").click();
  const { width, height } = await viewer.page.locator("canvas").boundingBox();
  assert.ok(width > 300 && height > 180, `${width} by ${height}`);
});

test("a large tree lists only the rows in sight, and a file without meshes shows its skeleton", async (t) => {
  const fbx = new Fbx();
  const hip = fbx.joint("hip");
  fbx.joint("knee", { parent: hip, translation: [0, 50, 0] });
  const store = fbx.node("store");
  for (let index = 0; index < 5000; index++) fbx.node(`Crate ${index}`, { parent: store });
  const viewer = await openWith(t, { "many.fbx": fbx.binary() });
  const { page } = viewer;
  const rows = page.getByRole("treeitem");
  const withBones = await viewer.picture();
  await page.getByRole("button", { name: "Skeleton", pressed: true }).click();
  assert.ok(difference(withBones, await viewer.picture()) > 0.002);

  await page.getByRole("treeitem", { name: "store" }).click();
  for (const key of ["ArrowRight", "End"]) await page.keyboard.press(key);
  await page.getByRole("treeitem", { name: "Crate 4999", selected: true }).waitFor();
  assert.ok((await rows.count()) < 40);

  await viewer.field("Search nodes").fill("CRATE 499");
  // 499, 1499, 2499, 3499, 4499, and 4990 to 4999.
  await page.getByText("15 matches").waitFor();
  await page.keyboard.press("Enter");
  assert.equal(await page.locator("#node-name").innerText(), "Crate 499");
});
