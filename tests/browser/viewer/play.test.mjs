import assert from "node:assert/strict";
import { test } from "node:test";
import { Fbx } from "../../js/support/fbx-writer.mjs";
import { track } from "../../js/support/raw3d-writer.mjs";
import { Set3d } from "../../js/support/three-scenes.mjs";
import {
  BACKEND,
  difference,
  openEmpty,
  openViewer,
  openWith,
  slider,
  square,
  WAREHOUSE,
  writeFiles,
} from "./support.mjs";
import { untilHeard } from "./tabs.mjs";

const near = (actual, expected, tolerance) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);

/** Ten minutes, in which a red load appears at 100.25 s, passes to a robot at 200 s, and is deleted at 300.5 s. */
function shift() {
  const set = new Set3d();
  const robot = set.tile("Robot", [0, 2], set.unlit([0, 1, 0]));
  const Node = set.tile("Load", [0, 0], set.unlit([1, 0, 0]));
  set.add("updates", track("Delete", { Node }, [0, 100.25, 300.5, 600], ["True", "False", "True", "True"]));
  set.add("updates", track("Parent", { Node }, [0, 200], [-1, robot]));
  return set.bytes();
}

test("it opens playing the character, on WebGPU unless the address asks for WebGL", async (t) => {
  const viewport = { width: 360, height: 400 };
  const query = BACKEND === "webgpu" ? "" : "?backend=webgl";
  const viewer = await openViewer(t, { query, reducedMotion: "no-preference", viewport });
  await viewer.page.waitForFunction(() => document.querySelector("input[type=range]").valueAsNumber > 0);
  await viewer.page.keyboard.press("Space");
  await viewer.button("Play").waitFor();
  assert.equal(await viewer.page.locator("#backend").innerText(), { webgpu: "WebGPU", webgl: "WebGL" }[BACKEND]);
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
  await page.getByRole("treeitem", { name: "slider" }).click();
  assert.equal(await viewer.value("Serial"), "A-17");

  await viewer.scrub(0.5);
  assert.equal(await viewer.value("World (m)"), "0.500 0.000 0.000");
  await page.keyboard.press("ArrowRight");
  assert.equal(await viewer.value("World (m)"), "0.533 0.000 0.000");
  await page.keyboard.press("Shift+ArrowLeft");
  assert.equal(await viewer.field("Go to time").inputValue(), "0.200");
  assert.equal(await viewer.field("Go to frame").inputValue(), "6");
  await viewer.scrub(0.51);
  assert.equal(await viewer.time(), 0.5, "scrubbing stops on a frame");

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
  await page.locator(".picture").click();
  await page.getByRole("treeitem", { name: "slider", selected: true }).waitFor();

  await viewer.button("Ground").click();
  await viewer.button("Follow node").click();
  const followed = await viewer.picture();
  await viewer.scrub(2);
  assert.ok(difference(followed, await viewer.picture()) < 0.001);
  await viewer.button("Follow node").click();
  await viewer.scrub(1);
  assert.ok(difference(followed, await viewer.picture()) > 0.02);

  await page.evaluate((backend) => {
    window.draws = 0;
    const [prototype, name] =
      backend === "webgpu" ? [GPUQueue.prototype, "submit"] : [WebGL2RenderingContext.prototype, "clear"];
    const original = prototype[name];
    prototype[name] = function (argument) {
      window.draws++;
      original.call(this, argument);
    };
  }, BACKEND);
  await page.evaluate(async () => {
    for (let frame = 0; frame < 10; frame++) await drawn();
  });
  assert.equal(await page.evaluate(() => window.draws), 0);
  await viewer.button("Hide node").click();
  assert.ok((await viewer.share("red")) < 0.001, "only the marker's X axis is left");
  assert.ok((await page.evaluate(() => window.draws)) > 0);
});

test("a recording has its views, layer switches and buttons", async (t) => {
  const viewer = await openEmpty(t);
  const { page } = viewer;
  await viewer.drop(WAREHOUSE);
  await viewer.shows("warehouse.raw3d");
  assert.equal(await viewer.chosen("Camera"), "Default View");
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
  await viewer.tab("Nodes");
  await page.getByRole("treeitem").first().click();
  await viewer.tab("Scene");
  await viewer.field("Camera").selectOption({ label: "Overview" });
  assert.ok(difference(whole, await viewer.picture()) > 0.1);
  assert.equal(await page.getByRole("tab", { selected: true }).innerText(), "Scene");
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
  assert.equal(await viewer.chosen("Camera"), "Orbit");
});

test("a figure that travels far is followed", async (t) => {
  const fbx = new Fbx();
  const hip = fbx.joint("hip");
  fbx.joint("head", { parent: hip, translation: [0, 80, 0] });
  fbx.clip("run", { stop: 10 }).animate(hip, "Lcl Translation", { x: { times: [0, 10], values: [0, 5000] } });
  const viewer = await openWith(t, { "run.fbx": fbx.binary() });
  assert.equal(await viewer.chosen("Camera"), "Following hip");
  await viewer.button("Ground").click();
  const start = await viewer.picture();
  await viewer.scrub(10);
  assert.ok(difference(start, await viewer.picture()) < 0.001);
  await viewer.field("Camera").selectOption("Orbit");
  await viewer.scrub(0);
  assert.ok(difference(start, await viewer.picture()) > 0.002);
  await viewer.button("Details").click();
  await viewer.settle();
  assert.equal(await viewer.chosen("Camera"), "Orbit");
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
  const viewer = await openWith(t, { "slider.fbx": slider() }, { viewport: { width: 667, height: 375 } });
  await viewer.button("Details").click();
  const { width, height } = await viewer.page.locator(".picture").boundingBox();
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

test("a followed load stays as large and stays in the middle, until another node is framed", async (t) => {
  const { fbx, node } = square({ name: "load", color: [1, 0, 0], translation: [0, 0, 8] });
  square({ name: "wall", color: [0, 1, 0], translation: [-4, 0, -8], scale: [3, 3, 3] }, fbx);
  fbx.clip("move").animate(node, "Lcl Translation", { x: { times: [0, 1], values: [0, 3] }, z: 8 });
  const viewer = await openWith(t, { "line.fbx": fbx.binary() });
  const { page } = viewer;
  await page.getByRole("treeitem", { name: "load" }).click();
  const before = await viewer.patch("red");
  await viewer.button("Follow node").click();
  const followed = await viewer.patch("red");
  near(followed.share / before.share, 1, 0.25);

  await page.mouse.move(40, 120);
  await untilHeard(page, "wheel", () => page.mouse.wheel(0, -1200));
  await viewer.scrub(1);
  const zoomed = await viewer.patch("red");
  assert.ok(zoomed.share > followed.share * 2);
  for (const side of [zoomed.x, zoomed.y]) near(side, 0.5, 0.02);
  assert.equal(await viewer.chosen("Camera"), "Following load");

  await page.getByRole("treeitem", { name: "wall" }).click();
  await viewer.button("Frame node").click();
  assert.equal(await viewer.chosen("Camera"), "Orbit");
});

test("search finds the exact name first, shows namesakes' paths, and leaves the arrows to the clock", async (t) => {
  const fbx = new Fbx({ unit: 100 });
  const rig = fbx.node("Rig", { scale: [100, 100, 100] });
  fbx.joint("HipsCtrl", { parent: rig });
  const hips = fbx.joint("Hips", { parent: rig, translation: [0, 0.0053, 0] });
  for (const side of ["Left", "Right"]) fbx.joint("Tip", { parent: fbx.joint(side, { parent: hips }) });
  fbx.clip("turn").animate(hips, "Lcl Rotation", { y: { times: [0, 1], values: [0, 90] } });
  const viewer = await openWith(t, { "rig.fbx": fbx.binary() });
  const { page } = viewer;
  await viewer.type("Search nodes", "hips");
  assert.equal(await page.locator("#node-name").innerText(), "Hips");
  assert.equal(await viewer.value("Local (m)"), "0.000 0.530 0.000");
  await page.keyboard.press("ArrowRight");
  assert.equal(await viewer.field("Go to frame").inputValue(), "1");

  await viewer.field("Search nodes").fill("tip");
  const paths = await page.getByRole("treeitem").locator("small").allInnerTexts();
  assert.deepEqual(paths, ["Rig/Hips/Left/Tip", "Rig/Hips/Right/Tip"]);
  for (const key of ["ArrowDown", ".", "Escape", "ArrowRight"]) await page.keyboard.press(key);
  assert.equal(await viewer.field("Go to frame").inputValue(), "3");
});

test("a click on the middle of a bone selects, and a double click on a low row frames", async (t) => {
  const fbx = new Fbx();
  fbx.joint("knee", { parent: fbx.joint("thigh"), translation: [0, 100, 0] });
  for (let index = 0; index < 8; index++) fbx.node(`marker ${index}`, { translation: [500, 0, 0] });
  const viewer = await openWith(t, { "leg.fbx": fbx.binary() });
  const { page } = viewer;
  await viewer.clickAt(0.5, 0.5);
  assert.equal(await page.locator("#node-name").innerText(), "thigh");
  await viewer.button("Deselect").click();

  await page.getByRole("treeitem", { name: "marker 7" }).dblclick();
  assert.equal(await page.locator("#node-name").innerText(), "marker 7");
  await viewer.button("Deselect").click();
  await viewer.clickAt(0.5, 0.5);
  assert.equal(await page.locator("#inspector").isVisible(), false, "the bone has left the picture");
});

test("a time or a frame can be typed, a range loops, and the keys step through a node's events", async (t) => {
  const viewer = await openWith(t, { "shift.raw3d": shift() });
  const { page } = viewer;
  await viewer.type("Go to time", "4:05.5");
  assert.equal(await viewer.time(), 245.5);
  await viewer.type("Go to frame", "4,500");
  assert.equal(await viewer.time(), 150);
  await viewer.type("Go to time", "soon");
  await page.keyboard.press("Escape");
  assert.equal(await viewer.field("Go to time").inputValue(), "2:30.000");

  await page.getByRole("treeitem", { name: "Load" }).click();
  assert.equal(await page.locator(".marks i").count(), 3);
  const listed = await page.locator(".event").allTextContents();
  assert.deepEqual(listed, ["Appears1:40.250", "Passes to Robot3:20.000", "Disappears5:00.500"]);
  await viewer.button("Previous event").click();
  assert.equal(await viewer.time(), 100.25);
  assert.equal(await viewer.field("Go to frame").inputValue(), "3007.5");
  await page.keyboard.press("i");
  for (const time of [200, 300.5, 300.5]) {
    await page.keyboard.press("]");
    assert.equal(await viewer.time(), time);
  }

  // The longest step, of 4 s, is no multiple of this range, so it comes round however slowly frames are drawn.
  await viewer.type("Range end", "100.95");
  await viewer.field("Speed").selectOption("4");
  await viewer.button("Play").click();
  const times = await page.evaluate(async () => {
    const seen = [];
    while (seen.length < 2 || seen.at(-1) >= seen.at(-2)) {
      await new Promise(requestAnimationFrame);
      seen.push(document.querySelector("input[type=range]").valueAsNumber);
    }
    return seen;
  });
  for (const time of times) assert.ok(time >= 100.25 && time <= 100.95, `${time} is out of the range`);
});

test("a node's path is drawn, and a measurement moves with its two ends", async (t) => {
  const { fbx, node } = square({ name: "cart", color: [1, 0, 0] });
  fbx.node("post", { translation: [0, 3, 0] });
  fbx.clip("roll").animate(node, "Lcl Translation", { x: { times: [0, 1], values: [0, 4] } });
  const viewer = await openWith(t, { "yard.fbx": fbx.binary() });
  const { page } = viewer;
  const readout = page.locator(".measurement b");
  const plain = await viewer.picture();
  const cart = await viewer.patch("red");
  await page.getByRole("treeitem", { name: "cart" }).click();
  const selected = await viewer.picture();
  await viewer.button("Show path").click();
  assert.ok(difference(selected, await viewer.picture()) > 0.002);
  await viewer.button("Deselect").click();
  assert.equal(difference(plain, await viewer.picture()), 0);

  await viewer.button("Measure").click();
  for (const name of ["post", "cart"]) await page.getByRole("treeitem", { name }).click();
  assert.equal(await readout.innerText(), "3.000 m, post to cart");
  await viewer.scrub(1);
  assert.equal(await readout.innerText(), "5.000 m, post to cart");

  // The middle of the square is at (0.5, 0.5), and then at (4.5, 0.5).
  await viewer.scrub(0);
  await page.getByRole("treeitem", { name: "post" }).click();
  await viewer.clickAt(cart.x, cart.y);
  await viewer.scrub(1);
  near(Number.parseFloat(await readout.innerText()), Math.hypot(4.5, 2.5), 0.06);
});

test("a small phone shows every control whole, and a tapped node's name", async (t) => {
  const phone = { viewport: { width: 320, height: 480 }, hasTouch: true, isMobile: true };
  const viewer = await openEmpty(t, phone);
  const { page } = viewer;
  await viewer.dropFiles({ "a slider with a long name.fbx": slider(), "b.fbx": slider() });
  await page.getByRole("dialog").getByRole("button", { name: "a slider" }).click();
  await viewer.shows("a slider with a long name.fbx");
  await viewer.field("Speed").selectOption("0.25");
  await viewer.scrub(1);
  await untilHeard(page, "click", () => page.locator(".picture").tap());
  assert.equal(await page.locator(".selection").innerText(), "slider");
  await viewer.dropFiles({ "a long shift with a long name.raw3d": shift() });
  await viewer.shows("a long shift with a long name.raw3d");
  await viewer.button("Range").click();
  const cut = await page.evaluate(() => {
    const speed = document.querySelector(".speed");
    const { font, paddingLeft, paddingRight } = getComputedStyle(speed);
    const { width } = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font }).measureText("0.25×");
    const room = speed.clientWidth - Number.parseFloat(paddingLeft) - Number.parseFloat(paddingRight);
    const outside = [...document.querySelectorAll("button, select, input")].filter((control) => {
      const { left, right } = control.getBoundingClientRect();
      return left < 0 || right > 320 || (control.type === "text" && control.scrollWidth > control.clientWidth);
    });
    return [...outside, ...(room < width - 1 ? [speed] : [])].map(({ ariaLabel }) => ariaLabel);
  });
  assert.deepEqual(cut, []);
});
