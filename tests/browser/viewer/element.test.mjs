// <rigreel-viewer>, from the self-contained dist/element.js.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Set3d } from "../../js/support/three-scenes.mjs";
import { htmlPage, serve } from "../support.mjs";
import { difference, humanBvh, patchOf, pixelsOf, slider, solidImage, square } from "./support.mjs";
import { openTab } from "./tabs.mjs";

function hall() {
  const set = new Set3d();
  set.tile("Crate", [0, 1], set.unlit([1, 0, 0]), { Layer: set.add("layers", { Name: "Loads" }) });
  set.tile("Wall", [2, 1], set.lit([0.5, 0.5, 0.5]), { Layer: set.add("layers", { Name: "Building" }) });
  set.add("views", { Name: "Far", Position: [0, 1, -30], Target: [0, 1, 0] });
  return set.bytes();
}

function blenderRig() {
  const { fbx, node } = square();
  for (const name of ["Armature|Idle", "Armature|Walk"]) {
    fbx.clip(name).animate(node, "Lcl Translation", { x: { times: [0, 1], values: [0, 1] } });
  }
  return fbx.binary();
}

const pages = {
  "/blender.fbx": blenderRig(),
  "/slider.fbx": slider(),
  "/cut.fbx": slider().subarray(0, 600),
  "/hall.raw3d": hall(),
  "/raise.bvh": humanBvh(),
  "/models/crate.fbx": square({ image: "D:\\art\\wood.bmp" }).fbx.binary(),
  "/models/wood.bmp": solidImage([0, 255, 0]),
  "/poster.bmp": solidImage([0, 0, 255]),
};
const server = await serve({ pages });
after(() => server.close());

/** Opens a page of that markup. There `viewer` is the first element, and `heard` lists its events. */
async function embed(t, markup, options) {
  const path = `/${Object.keys(pages).length}.html`;
  pages[path] =
    `<!doctype html><style>body { margin: 0 } rigreel-viewer { width: 320px; height: 200px }</style>${markup}
    <script>
      var viewer = document.querySelector("rigreel-viewer");
      var heard = [];
      for (const type of ["load", "error", "progress", "timeupdate", "select", "play", "pause", "ended"]) {
        viewer.addEventListener(type, (event) => heard.push(event));
      }
      var next = (type) => new Promise((done) => viewer.addEventListener(type, done, { once: true }));
    </script>
    <script type="module" src="/dist/element.js"></script>`;
  return openTab(t, server.url + path, { viewport: { width: 340, height: 260 }, ...options });
}

const loaded = (page) => page.waitForFunction(() => viewer.scene);

async function picture(page, index = 0) {
  await page.evaluate(() => drawn());
  return pixelsOf(await page.locator("rigreel-viewer").nth(index).screenshot());
}

test("importing it on a server does not throw", async () => {
  for (const entry of ["rigreel/element", "rigreel/element.js"]) {
    assert.equal(typeof (await import(entry)).RigreelViewer, "function");
  }
});

test("two tags show a file, with a poster until then, and fetch nothing else", async (t) => {
  const page = await embed(t, `<rigreel-viewer poster="/poster.bmp" style="display: inline-block"></rigreel-viewer>`);
  await page.locator(".poster").evaluate((image) => image.decode());
  assert.ok(patchOf(await picture(page), "blue").share > 0.5);
  const requests = [];
  page.on("request", (request) => request.url().startsWith("http") && requests.push(new URL(request.url()).pathname));
  await page.evaluate(() => {
    viewer.src = "/models/crate.fbx";
    return next("load");
  });
  assert.ok(patchOf(await picture(page), "green").share > 0.1);
  assert.deepEqual(requests, ["/models/crate.fbx", "/models/wood.bmp"]);
  const progress = await page.evaluate(() =>
    heard.filter(({ type }) => type === "progress").map(({ loaded }) => loaded),
  );
  assert.ok(progress.length > 1 && progress.every((value, at) => at === 0 || value > progress[at - 1]), `${progress}`);
  assert.equal(progress.at(-1), 1);
});

test("it is shaped like a video", async (t) => {
  const markup = `<rigreel-viewer src="/slider.fbx" clip="rise" time="0.5"></rigreel-viewer>
    <script>document.querySelector("rigreel-viewer").playbackRate = 4</script>`;
  const page = await embed(t, markup);
  await loaded(page);
  const state = () => page.evaluate(() => [viewer.clip, viewer.currentTime, viewer.duration, viewer.paused]);
  assert.deepEqual(await state(), ["rise", 0.5, 1, true]);
  assert.deepEqual(await page.evaluate(() => [viewer.clips, viewer.playbackRate]), [["slide", "rise"], 4]);
  assert.equal(await page.getByRole("button").count(), 0);

  await page.evaluate(() => Object.assign(viewer, { clip: "slide" }) && undefined);
  const start = patchOf(await picture(page), "red");
  const types = await page.evaluate(async () => {
    heard.length = 0;
    viewer.play();
    await next("ended");
    return [...new Set(heard.map(({ type }) => type))];
  });
  assert.deepEqual(types, ["play", "timeupdate", "pause", "ended"]);
  assert.deepEqual(await state(), ["slide", 2, 2, true]);
  assert.ok(patchOf(await picture(page), "red").x > start.x + 0.2);

  const refusals = await page.evaluate(() =>
    [
      () => viewer.select("nobody"),
      () => viewer.select({}),
      () => viewer.highlight({}),
      () => Object.assign(viewer, { currentTime: Number.NaN }),
    ].map((call) => {
      try {
        return call();
      } catch (error) {
        return String(error);
      }
    }),
  );
  const expected = [/^RangeError: .*"nobody"/, /^TypeError: node /, /^TypeError: node /, /^RangeError: currentTime /];
  for (const [at, pattern] of expected.entries()) assert.match(refusals[at], pattern);

  const clip = await page.evaluate(async () => {
    Object.assign(viewer, { src: "/blender.fbx", clip: "Walk" });
    await next("load");
    return viewer.clip;
  });
  assert.equal(clip, "Armature|Walk");
});

test("its controls and keys work, a click selects, and the page still scrolls", async (t) => {
  const page = await embed(
    t,
    `<rigreel-viewer src="/slider.fbx" time="1" controls dir="rtl"></rigreel-viewer><p style="height: 900px">`,
  );
  await loaded(page);
  await page.evaluate(() => drawn());
  await page.mouse.move(160, 75);
  await page.mouse.wheel(0, 20);
  await page.waitForFunction(() => scrollY > 0);
  for (const key of ["Tab", "ArrowRight", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  assert.equal(await page.evaluate(() => viewer.currentTime), 1.1);
  await page.locator(".picture").click();
  const detail = await page.evaluate(() => heard.find(({ type }) => type === "select").detail);
  assert.deepEqual(detail, { node: 0, name: "slider", path: "slider" });
  await page.keyboard.press("Escape");
  assert.equal(await page.evaluate(() => viewer.selected), null);

  await page.getByLabel("Time", { exact: true }).click({ position: { x: 1, y: 16 } });
  assert.equal(await page.evaluate(() => viewer.currentTime), 0, "time runs to the right in any language");

  await page.getByLabel("Clip").selectOption("rise");
  await page.getByLabel("Time", { exact: true }).fill("0.4");
  assert.deepEqual(await page.evaluate(() => [viewer.clip, viewer.currentTime]), ["rise", 0.4]);
  await page.evaluate(() => viewer.setAttribute("loop", ""));
  await page.getByRole("button", { name: "Play" }).click();
  assert.equal(await page.evaluate(() => viewer.paused), false);
  await page.keyboard.press("Space");
  assert.equal(await page.evaluate(() => viewer.paused), true);

  // The events are made here, since the browser's own reading of a touch depends on its timing.
  const swipe = async (across, down, ending) => {
    const steps = [
      ["pointerdown", 0, 0],
      ["pointermove", across, down],
      [ending, across, down],
    ];
    for (const [type, x, y] of steps) {
      const place = { clientX: 100 + x, clientY: 100 + y };
      await page
        .locator(".picture")
        .dispatchEvent(type, { pointerId: 1, pointerType: "touch", isPrimary: true, ...place });
    }
    return picture(page);
  };
  await page.keyboard.press("Home");
  const still = await picture(page);
  assert.equal(difference(still, await swipe(2, -15, "pointercancel")), 0, "a finger that scrolls leaves the view be");
  assert.ok(difference(still, await swipe(40, 5, "pointerup")) > 0.02, "and one that starts sideways orbits");
});

test("a script follows, highlights, switches layers and takes the page's colours", async (t) => {
  const page = await embed(t, `<rigreel-viewer src="/slider.fbx" no-ground></rigreel-viewer>`);
  await loaded(page);
  await page.evaluate(() => viewer.follow("slider"));
  const followed = await picture(page);
  await page.evaluate(() => Object.assign(viewer, { currentTime: 2 }) && undefined);
  assert.ok(difference(followed, await picture(page)) < 0.001);

  // The listener of the docs also hears that the selection has gone with its file.
  const selections = await page.evaluate(async () => {
    viewer.addEventListener("select", ({ detail }) => {
      viewer.highlight(detail ? detail.node : null);
      viewer.follow(detail ? detail.node : null);
    });
    viewer.select("slider");
    viewer.src = "/hall.raw3d";
    await next("load");
    return heard.filter(({ type }) => type === "select").map(({ detail }) => detail);
  });
  assert.deepEqual(selections, [null]);
  const plain = await picture(page);
  await page.evaluate(() => viewer.highlight("Wall", "#00ff00"));
  assert.ok(patchOf(await picture(page), "green").share > 0.03);
  await page.evaluate(() => viewer.highlight(null));
  assert.equal(difference(plain, await picture(page)), 0);
  await page.evaluate(() => viewer.setAttribute("camera", "Far"));
  const far = patchOf(await picture(page), "red").share;
  assert.ok(far > 0 && far < patchOf(plain, "red").share / 10);
  await page.evaluate(() => viewer.setLayerVisible("Loads", false));
  assert.equal(patchOf(await picture(page), "red").share, 0);

  const corner = async (...styles) => {
    for (const style of styles) {
      await page.evaluate((text) => {
        document.body.style.cssText = text;
        return drawn();
      }, style);
    }
    return [...(await picture(page)).subarray(0, 3)];
  };
  const [light, dark] = [
    [0xe7, 0xea, 0xef],
    [0x2a, 0x2f, 0x38],
  ];
  assert.deepEqual(await corner("color-scheme: dark"), dark);
  assert.deepEqual(await corner("display: none", ""), light, "the theme changed while it was hidden");
  await page.evaluate(() => {
    const box = document.body.appendChild(document.createElement("div"));
    box.style.colorScheme = "dark";
    box.append(viewer);
  });
  assert.deepEqual(await corner(), dark, "it was moved");
  assert.deepEqual(await corner("background: #123456; --rigreel-background: transparent"), [0x12, 0x34, 0x56]);
  await page.evaluate(() => viewer.removeAttribute("src"));
  assert.equal(new Set(await picture(page)).size, 4, "without a file only the page shows");
});

test("motions play on the character, whatever their skeleton", async (t) => {
  const page = await embed(
    t,
    `<rigreel-viewer src="/examples/assets/character.fbx" motions="/raise.bvh"></rigreel-viewer>`,
  );
  await loaded(page);
  assert.deepEqual(await page.evaluate(() => [viewer.clip, viewer.duration]), ["raise", 1]);
  const down = await picture(page);
  await page.evaluate(() => viewer.setAttribute("time", "1"));
  assert.ok(difference(down, await picture(page)) > 0.002);

  // A view that is asked for before the first picture is the one that would be given later.
  await page.evaluate(async () => {
    viewer.removeAttribute("motions");
    viewer.setAttribute("skeleton", "");
    viewer.src = "/raise.bvh";
    await next("load");
    viewer.frame("LeftArm");
  });
  const arm = await picture(page);
  await page.evaluate(() => {
    viewer.frame("LeftArm");
    viewer.removeAttribute("skeleton");
  });
  assert.equal(difference(arm, await picture(page)), 0, "and a file without meshes keeps its skeleton");
});

test("a bad file gets an error event and plain words, and a newer src wins", async (t) => {
  const page = await embed(t, `<rigreel-viewer src="/cut.fbx"></rigreel-viewer>`, { expectedErrors: /404/ });
  await page.getByRole("alert").getByText("Could not open cut.fbx").waitFor();
  assert.equal(await page.evaluate(() => heard.at(-1).error.code), "TRUNCATED");
  const refusal = (src) =>
    page.evaluate(async (src) => Object.assign(viewer, { src }) && (await next("error")).message, src);
  assert.equal(await refusal("/nowhere.fbx"), "Could not open nowhere.fbx: the server has no such file (404).");
  assert.equal(await refusal("http://["), 'Could not open the file: "http://[" is not an address.');
  const outcome = await page.evaluate(async () => {
    viewer.src = "/hall.raw3d";
    await next("progress");
    viewer.play();
    viewer.src = "/slider.fbx";
    viewer.currentTime = 1.5;
    await next("load");
    return [
      viewer.clips,
      viewer.currentTime,
      viewer.paused,
      viewer.error,
      heard.filter(({ type }) => type === "load").length,
    ];
  });
  assert.deepEqual(outcome, [["slide", "rise"], 1.5, true, undefined, 1]);
});

test("twenty share a page, draw only in sight, and free everything when removed", async (t) => {
  const tile = `<rigreel-viewer src="/slider.fbx" no-ground style="float: left; width: 60px; height: 50px"></rigreel-viewer>`;
  const spy = `<script>
    var contexts = new Set();
    var draws = 0;
    const { clear } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.clear = function (mask) { contexts.add(this); draws++; clear.call(this, mask); };
  </script>`;
  const lazy = `<rigreel-viewer id="lazy" src="/slider.fbx" loading="lazy" style="position: absolute; top: 2000px">`;
  const page = await embed(t, `${spy}${tile.repeat(20)}${lazy}</rigreel-viewer>`);
  await page.waitForFunction(() => [...document.querySelectorAll("[no-ground]")].every(({ scene }) => scene));
  for (const index of [0, 19]) assert.ok(patchOf(await picture(page, index), "red").share > 0.03);
  assert.equal(await page.evaluate(() => lazy.scene), undefined);
  await page.evaluate(async () => {
    const copy = document.body.appendChild(lazy.cloneNode());
    copy.id = "";
    await drawn();
    copy.setAttribute("loading", "eager");
    await new Promise((done) => copy.addEventListener("load", done));
    copy.remove();
  });

  const counts = await page.evaluate(async () => {
    const drawsDuring = async (wait) => {
      const before = draws;
      for (let frame = 0; frame < 4; frame++) await wait();
      return draws - before;
    };
    viewer.loop = true;
    viewer.play();
    const inSight = await drawsDuring(() => next("timeupdate"));
    lazy.scrollIntoView();
    await new Promise((done) => lazy.addEventListener("load", done));
    await drawn();
    return [inSight > 0, await drawsDuring(drawn), viewer.paused];
  });
  assert.deepEqual(counts, [true, 0, false]);
  assert.ok(patchOf(await picture(page, 20), "red").share > 0.03, "a larger one comes after the small ones");

  const freed = await page.evaluate(async () => {
    const { scene } = viewer;
    viewer.pause();
    document.body.append(viewer);
    await drawn();
    const survivesMove = viewer.scene === scene;
    document.body.replaceChildren();
    await drawn();
    const disposed = await (async () => scene.createPose())().catch((error) => /disposed/.test(error.message));
    const lost = [...contexts].map((context) => context.isContextLost());
    document.body.append(viewer);
    await next("load");
    return { survivesMove, disposed, lost };
  });
  assert.deepEqual(freed, { survivesMove: true, disposed: true, lost: [true] });
  assert.ok(patchOf(await picture(page), "red").share > 0.03, "it works again when it is put back");
  // One that was left running would hold the test up until it fails.
  await Promise.all(page.workers().map((worker) => worker.waitForEvent("close")));
});

for (const three of ["three", "three-oldest"]) {
  test(`rigreel/element works with the page's own ${three}, and where workers are forbidden`, async (t) => {
    const policy = `<meta http-equiv="Content-Security-Policy" content="worker-src 'none'; style-src 'none'">`;
    const body = `<rigreel-viewer src="/slider.fbx"></rigreel-viewer><script type="module">import "rigreel/element"</script>`;
    const markup = htmlPage(body).replaceAll("/node_modules/three/", `/node_modules/${three}/`);
    pages[`/${three}.html`] = markup.replace("<script", `${policy}<script`);
    const options = { viewport: { width: 200, height: 420 }, expectedErrors: /Content Security Policy/ };
    const page = await openTab(t, `${server.url}/${three}.html`, options);
    await page.waitForFunction(() => document.querySelector("rigreel-viewer").scene);
    const png = await page.evaluate(async () => {
      const viewer = document.querySelector("rigreel-viewer");
      const blob = await viewer.toBlob();
      viewer.remove();
      return [...new Uint8Array(await blob.arrayBuffer())];
    });
    assert.ok(patchOf(pixelsOf(Uint8Array.from(png)), "red").share > 0.01);
  });
}
