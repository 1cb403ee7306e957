// The Node half of the Three.js tests: one Chromium and one page for a whole test file.
import assert from "node:assert/strict";
import { after, afterEach, before } from "node:test";
import { htmlPage, importMap, launchChromium, openPage, serve } from "../support.mjs";

export const BACKENDS = ["webgl", "webgpu", "tsl-webgl"];
export const [BLACK, WHITE] = [
  [0, 0, 0],
  [255, 255, 255],
];
export const [RED, GREEN, BLUE] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];
const SIDE = 64;

export const toLinear = (byte) => (byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);

/** What the camera saw, from -2 to 2 in x and y. */
export class Picture {
  constructor(base64) {
    this.data = Buffer.from(base64, "base64");
  }

  at(x, y) {
    const at = (Math.floor(((2 - y) * SIDE) / 4) * SIDE + Math.floor(((x + 2) * SIDE) / 4)) * 4;
    return [...this.data.subarray(at, at + 3)];
  }

  expect(x, y, color, tolerance = 3) {
    const seen = this.at(x, y);
    assert.ok(
      seen.every((value, i) => Math.abs(value - color[i]) <= tolerance),
      `(${x}, ${y}) is ${seen}, not ${color}`,
    );
    return this;
  }

  /** How many pixels differ from another picture's, or from black. */
  count(other, tolerance = 0) {
    let pixels = 0;
    for (let at = 0; at < this.data.length; at += 4) {
      pixels += [0, 1, 2].some((i) => Math.abs(this.data[at + i] - (other?.data[at + i] ?? 0)) > tolerance);
    }
    return pixels;
  }
}

let map = importMap;
let driver;

/** Call it before any test file is imported. That version has only WebGLRenderer. */
export function chooseOldestThree() {
  BACKENDS.splice(1);
  map = JSON.parse(JSON.stringify(importMap).replaceAll("/node_modules/three/", "/node_modules/three-oldest/"));
}

/** Registers the hooks, and gives the means to drive the page. A console error fails the test that caused it. */
export function useBrowser() {
  driver ??= createDriver();
  return driver;
}

function createDriver() {
  const pages = { "/": htmlPage("", map) };
  let [server, browser, page, errors] = [];
  before(async () => {
    [server, browser] = await Promise.all([serve({ pages }), launchChromium()]);
    ({ page, errors } = await openPage(browser, server.url));
    // WebGPU reports a faulty shader or binding as a warning.
    page.on("console", (message) => {
      if (message.type() === "warning" && /THREE|WGSL|Invalid|GL_INVALID/.test(message.text()))
        errors.push(message.text());
    });
    await page.evaluate(async () => Object.assign(window, await import("/tests/browser/three/page.mjs")) && undefined);
  });
  afterEach(() => assert.deepEqual(errors.splice(0), []));
  after(() => Promise.all([browser?.close(), server?.close()]));

  const run = (code, argument) => page.evaluate(code, argument);
  const draw = async () => new Picture(await run(() => view.draw()));
  const at = async (time) => {
    await run((time) => void view.playback.seek(time), time);
    return draw();
  };
  return {
    pages,
    run,
    draw,
    at,
    newPage: (path, options) => openPage(browser, server.url + path, options),
    /** `file` is a Set3d, an Fbx, or a path in the project. */
    async open(backend, file, options) {
      const url = typeof file === "string" ? file : "/scene.bin";
      if (url !== file) pages[url] = Buffer.from(file.binary ? file.binary() : file.bytes());
      await run((args) => view.open(...args), [backend, url, options]);
    },
    /** The pictures at times 0 and 1, having checked that they differ and that a seek back restores the first. */
    async thereAndBack() {
      const [first, second] = [await at(0), await at(1)];
      assert.ok(first.count(second) > 0, "nothing changed");
      assert.equal(first.count(await at(0)), 0, "a backward seek did not restore the picture");
      return [first, second];
    },
  };
}
