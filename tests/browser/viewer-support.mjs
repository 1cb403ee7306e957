// Drives dist/viewer.html as a user would: real drops from disk, controls by their labels, and pictures as pixels.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import { Fbx, QUAD } from "../js/support/fbx-writer.mjs";
import { launchChromium, openPage, root } from "./support.mjs";

const VIEWER = join(root, "dist", "viewer.html");
export const CHARACTER = join(root, "examples", "assets", "character.fbx");
export const WAREHOUSE = join(root, "examples", "assets", "warehouse.raw3d");

let browser;
let scratch;
before(async () => {
  browser = await launchChromium();
  scratch = mkdtempSync(join(tmpdir(), "rigreel-viewer-"));
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** Writes `{ path: content }` into a new folder, and gives a function from a path to its place on disk. */
export function writeFiles(files) {
  const folder = mkdtempSync(join(scratch, "files-"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return (path) => join(folder, path);
}

/** A 24-bit BMP of one pixel. */
export function solidImage([red, green, blue]) {
  const header = Uint32Array.of(58, 0, 54, 40, 1, 1, 1 + (24 << 16), 0, 4, 0, 0, 0, 0);
  return Buffer.concat([Buffer.from("BM"), Buffer.from(header.buffer), Buffer.of(blue, green, red, 0)]);
}

/** An FBX of one square, a metre wide, in a colour or with the image at a path. */
export function square({ name = "square", color = [1, 1, 1], image, ...options } = {}, fbx = new Fbx({ unit: 100 })) {
  const maps = image ? { DiffuseColor: fbx.texture(image.path ?? image, { bytes: image.bytes }) } : {};
  const material = fbx.material(`${name} paint`, { DiffuseColor: color }, { maps });
  return { fbx, node: fbx.mesh(name, { ...QUAD, materials: [material], ...options }) };
}

class Viewer {
  constructor(page) {
    this.page = page;
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(name) {
    return this.page.getByLabel(name, { exact: true });
  }

  tab(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  /** The text of a row of the open panel; numbers are joined by spaces. */
  async value(label) {
    const cell = this.page.locator(`dt:text-is("${label}"):visible + dd`).first();
    return (await cell.innerText()).replaceAll("\n", " ");
  }

  async time() {
    return Number(await this.field("Time").inputValue());
  }

  scrub(seconds) {
    return this.field("Time").fill(String(seconds));
  }

  /** Files or folders on disk, through the browser's own drag and drop. */
  async drop(...files) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await session.send("Input.dispatchDragEvent", { type, x: 100, y: 150, data });
    }
  }

  async shows(title) {
    await this.page
      .getByRole("heading", { name: title, exact: true, includeHidden: true })
      .waitFor({ state: "attached" });
    await this.page.locator("#loading").waitFor({ state: "hidden" });
    await this.settle();
  }

  settle() {
    return this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  /** The canvas alone, as RGBA. */
  async picture() {
    await this.settle();
    const png = await this.page.locator("canvas").screenshot({ style: "#stage > :not(canvas) { opacity: 0 }" });
    const text = await this.page.evaluate(async (base64) => {
      const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (each) => each.charCodeAt(0))]));
      const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
      context.drawImage(bitmap, 0, 0);
      const { data } = context.getImageData(0, 0, bitmap.width, bitmap.height);
      return btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
    }, png.toString("base64"));
    return Buffer.from(text, "base64");
  }

  /** The share of the picture in which that channel clearly leads. */
  async share(color) {
    const pixels = await this.picture();
    const lead = ["red", "green", "blue"].indexOf(color);
    let count = 0;
    for (let at = 0; at < pixels.length; at += 4) {
      const others = Math.max(pixels[at + ((lead + 1) % 3)], pixels[at + ((lead + 2) % 3)]);
      if (pixels[at + lead] > others + 100) count++;
    }
    return (4 * count) / pixels.length;
  }

  /** Gives the saved file's place on disk. */
  async save(kind) {
    await this.button("Save as HTML").click();
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.page.getByRole("button", { name: kind }).click(),
    ]);
    const path = writeFiles({})(download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }
}

/** The share of pixels that differ visibly. */
export function difference(a, b) {
  assert.equal(a.length, b.length);
  let count = 0;
  for (let at = 0; at < a.length; at += 4) if ([0, 1, 2].some((c) => Math.abs(a[at + c] - b[at + c]) > 24)) count++;
  return (4 * count) / a.length;
}

/**
 * Opens an address or a file on disk, until the test ends, and then expects that the page has logged no error.
 * By default it asks for reduced motion, so the viewer starts paused, and draws with WebGL.
 */
export async function openViewer(t, { at = VIEWER, query = "?backend=webgl", ...options } = {}) {
  const address = at.startsWith("http:") ? at : pathToFileURL(at).href;
  const defaults = { viewport: { width: 740, height: 440 }, reducedMotion: "reduce" };
  const { page, errors } = await openPage(browser, address + query, { ...defaults, ...options });
  page.setDefaultTimeout(60_000);
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.getByText(/^Web(GL|GPU)$/).waitFor();
  return new Viewer(page);
}

/** Opens the viewer and drops `files`, a table of paths and contents, of which the first is the model. */
export async function openWith(t, files, options) {
  const viewer = await openViewer(t, options);
  await viewer.drop(...Object.keys(files).map(writeFiles(files)));
  await viewer.shows(Object.keys(files)[0]);
  return viewer;
}
