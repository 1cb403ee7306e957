// Drives dist/viewer.html as a user would: real drops from disk, controls by their labels, and pictures as pixels.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { decode } from "fast-png";
import { Fbx, QUAD } from "../../js/support/fbx-writer.mjs";
import { root } from "../support.mjs";
import { openTab, untilHeard } from "./tabs.mjs";

export const VIEWER = join(root, "dist", "viewer.html");
export const BACKEND = process.env.RIGREEL_BACKEND ?? "webgl";
export const CHARACTER = join(root, "examples", "assets", "character.fbx");
export const MOTION = join(root, "tests", "fixtures", "character-motion.fbx");
export const WAREHOUSE = join(root, "examples", "assets", "warehouse.raw3d");

const scratch = mkdtempSync(join(tmpdir(), "rigreel-viewer-"));
after(() => rmSync(scratch, { recursive: true }));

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

/** A red square that slides 2 m along X in 2 s, or rises 1 m in 1 s. The file runs at 30 frames a second. */
export function slider() {
  const { fbx, node } = square({ name: "slider", color: [1, 0, 0], user: { Serial: "A-17" } });
  fbx.clip("slide", { stop: 2 }).animate(node, "Lcl Translation", { x: { times: [0, 2], values: [0, 2] } });
  fbx.clip("rise", { stop: 1 }).animate(node, "Lcl Translation", { y: { times: [0, 1], values: [0, 1] } });
  return fbx.binary();
}

/** A person in a T-pose, named as in CMU's files, whose left arm goes from down to up in one second. */
export function humanBvh() {
  const joints = [];
  const joint = (name, offset, ...children) => ({ name, offset, children });
  const limb = (side, [name, offset], ...rest) =>
    joint(side + name, offset, ...(rest.length > 0 ? [limb(side, ...rest)] : []));
  const sides = [
    ["Left", 1],
    ["Right", -1],
  ];
  const legs = sides.map(([side, x]) =>
    limb(side, ["UpLeg", [9 * x, -5, 0]], ["Leg", [0, -43, 0]], ["Foot", [0, -42, 0]], ["ToeBase", [0, -7, 13]]),
  );
  const arms = sides.map(([side, x]) =>
    limb(
      side,
      ["Shoulder", [5 * x, 17, 0]],
      ["Arm", [12 * x, 0, 0]],
      ["ForeArm", [28 * x, 0, 0]],
      ["Hand", [25 * x, 0, 0]],
    ),
  );
  const chest = joint("Spine1", [0, 18, 0], joint("Neck", [0, 22, 0], joint("Head", [0, 10, 0])), ...arms);
  const write = ({ name, offset, children }, isRoot) => {
    joints.push(name);
    const channels = `CHANNELS ${isRoot ? "6 Xposition Yposition Zposition" : "3"} Zrotation Xrotation Yrotation`;
    const below = children.map((child) => write(child, false)).join("\n");
    const end = `End Site\n{\nOFFSET ${offset.map((value) => value / 3).join(" ")}\n}`;
    return `${isRoot ? "ROOT" : "JOINT"} ${name}\n{\nOFFSET ${offset.join(" ")}\n${channels}\n${below || end}\n}`;
  };
  const hierarchy = write(joint("Hips", [0, 0, 0], ...legs, joint("Spine", [0, 10, 0], chest)), true);
  const frames = Array.from({ length: 21 }, (_, frame) =>
    ["0 97 0", ...joints.map((name) => `${name === "LeftArm" ? frame * 6 - 60 : 0} 0 0`)].join(" "),
  );
  return `HIERARCHY\n${hierarchy}\nMOTION\nFrames: 21\nFrame Time: 0.05\n${frames.join("\n")}\n`;
}

/** A PNG's pixels as RGBA, with its `width` and `height`. */
export function pixelsOf(png) {
  const { width, height, data, channels } = decode(png);
  const pixels = Uint8Array.from({ length: width * height * 4 }, (_, at) =>
    at % 4 < channels ? data[(at >> 2) * channels + (at % 4)] : 255,
  );
  return Object.assign(pixels, { width, height });
}

/** Where that channel clearly leads: the share of the picture, and the middle of that as shares of its sides. */
export function patchOf(pixels, color) {
  const lead = ["red", "green", "blue"].indexOf(color);
  let [count, x, y] = [0, 0, 0];
  for (let at = 0; at < pixels.length; at += 4) {
    const others = Math.max(pixels[at + ((lead + 1) % 3)], pixels[at + ((lead + 2) % 3)]);
    if (pixels[at + lead] <= others + 100) continue;
    count++;
    x += (at / 4) % pixels.width;
    y += Math.floor(at / 4 / pixels.width);
  }
  return { share: (4 * count) / pixels.length, x: x / count / pixels.width, y: y / count / pixels.height };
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
    await untilHeard(this.page, "drop", async () => {
      for (const type of ["dragEnter", "dragOver", "drop"]) {
        await session.send("Input.dispatchDragEvent", { type, x: 100, y: 150, data });
      }
    });
    await session.detach();
  }

  /** A table of names and contents. */
  dropFiles(files) {
    return this.drop(...Object.keys(files).map(writeFiles(files)));
  }

  async shows(title) {
    await this.page
      .getByRole("heading", { name: title, exact: true, includeHidden: true })
      .waitFor({ state: "attached" });
    await this.idle();
  }

  /** Waits until nothing is being read or saved. */
  idle() {
    return this.page.waitForFunction(() => !document.querySelector(".loading"));
  }

  /** Waits for a card with that text, and gives all that the cards say. */
  async says(text) {
    await this.page.locator(".card", { hasText: text }).first().waitFor();
    return (await this.page.locator(".card:not(.loading)").allInnerTexts()).join("\n");
  }

  /** The text of a list's chosen option. */
  chosen(list) {
    return this.field(list).locator(":checked").textContent();
  }

  async clips() {
    return (await this.field("Clip").locator("option").allTextContents()).slice(0, -1);
  }

  async type(field, text) {
    await this.field(field).fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Clicks the picture, at shares of its width and height. */
  async clickAt(across, down) {
    const { x, y, width, height } = await this.page.locator(".picture").boundingBox();
    await this.page.mouse.click(x + across * width, y + down * height);
  }

  /** Waits until the picture shows every change so far. The viewer must be paused. */
  settle() {
    return this.page.evaluate(() => drawn());
  }

  /** The canvas alone, as RGBA. */
  async picture() {
    await this.settle();
    const style = ".stage > :not(canvas) { opacity: 0 } .picture { outline: 0 }";
    return pixelsOf(await this.page.screenshot({ style, clip: await this.page.locator(".picture").boundingBox() }));
  }

  async patch(color) {
    return patchOf(await this.picture(), color);
  }

  async share(color) {
    return (await this.patch(color)).share;
  }

  /** Gives the place on disk of the file that `action` makes the page save. */
  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    const path = writeFiles({})(download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  async saveMenu(item) {
    await this.button("Save").click();
    await this.page.locator("#save-menu button", { has: this.page.getByText(item, { exact: true }) }).click();
  }

  save(item) {
    return this.download(() => this.saveMenu(item));
  }
}

/** The share of pixels that differ visibly. */
export function difference(a, b) {
  assert.equal(a.length, b.length);
  let count = 0;
  for (let at = 0; at < a.length; at += 4) if ([0, 1, 2].some((c) => Math.abs(a[at + c] - b[at + c]) > 24)) count++;
  return (4 * count) / a.length;
}

/** Opens the viewer at an address or from disk. It draws with WebGL, unless RIGREEL_BACKEND is "webgpu". */
export async function openViewer(t, { at = VIEWER, query = `?backend=${BACKEND}`, ...options } = {}) {
  const page = await openTab(t, (at.startsWith("http:") ? at : pathToFileURL(at).href) + query, options);
  await page.getByText(query.includes("backend=webgl") ? "WebGL" : "WebGPU", { exact: true }).waitFor();
  return new Viewer(page);
}

/** The viewer without a first scene, which would take longer to draw than the test's own. */
export async function openEmpty(t, options) {
  const viewer = await openViewer(t, { query: `?backend=${BACKEND}&open=.`, ...options });
  await viewer.button("Dismiss").click();
  return viewer;
}

/** Opens the viewer and drops `files`, a table of paths and contents, of which the first is the model. */
export async function openWith(t, files, options) {
  const viewer = await openEmpty(t, options);
  await viewer.dropFiles(files);
  await viewer.shows(Object.keys(files)[0]);
  return viewer;
}
