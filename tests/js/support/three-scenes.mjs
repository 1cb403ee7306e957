// Scenes for the tests of the Three.js binding: squares that face a camera on +Z once they are in the default space.
import { deflateSync } from "node:zlib";
import { raw3d, track } from "./raw3d-writer.mjs";
import { crc32 } from "./zip-writer.mjs";

/** A PNG from rows of rgb or rgba pixels. */
export function png(rows) {
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (type, ...data) => {
    const body = Buffer.concat([Buffer.from(type), ...data]);
    return Buffer.concat([word(body.length - 4), body, word(crc32(body))]);
  };
  const format = Buffer.from([8, rows[0][0].length === 4 ? 6 : 2, 0, 0, 0]);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", word(rows[0].length), word(rows.length), format),
    chunk("IDAT", deflateSync(Buffer.from(rows.flatMap((row) => [0, ...row.flat()])))),
    chunk("IEND"),
  ]);
}

/** A `side` by `side` PNG whose pixel at (u, v), both from 0 to 1, is `color(u, v)`. */
export function painted(color, side = 16) {
  const steps = Array.from({ length: side }, (_, i) => (i + 0.5) / side);
  return png(steps.map((v) => steps.map((u) => color(u, v))));
}

export function tga({ type = 2, width, height, bits = 24, descriptor = 0, palette = [], data }) {
  const map = palette.length > 0 ? [1, type, 0, 0, palette.length, 0, 24] : [0, type, 0, 0, 0, 0, 0];
  return Uint8Array.from([0, ...map, 0, 0, 0, 0, width, 0, height, 0, bits, descriptor, ...palette.flat(), ...data]);
}

/** Gathers what raw3d() takes. It has no floor and no default light, unless `properties` asks for them. */
export class Set3d {
  #sections = { files: {} };
  #square;

  constructor(properties = {}) {
    this.properties = { ShowDefaultFloor: false, UseDefaultLighting: false, ...properties };
  }

  /** Adds an item to one of raw3d()'s sections, and gives its position there. */
  add(section, item = {}) {
    this.#sections[section] ??= [];
    return this.#sections[section].push(item) - 1;
  }

  entry(bytes) {
    const path = `e${Object.keys(this.#sections.files).length}.dat`;
    this.#sections.files[path] = bytes;
    return path;
  }

  texture(bytes) {
    return this.add("textures", { Path: this.entry(bytes) });
  }

  lit([R, G, B], attributes) {
    return this.add("materials", { R, G, B, ...attributes });
  }

  unlit(color, attributes) {
    return this.lit(color, { Shader: "FlatText", ...attributes });
  }

  /** Centred on the origin, with uv (0, 0) at its top left. */
  square(side = 1, more = {}) {
    const corners = [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ];
    const positions = corners.flatMap(([u, v]) => [(u - 0.5) * side, (0.5 - v) * side, 0]);
    const normals = corners.flatMap(() => [0, 0, -1]);
    return this.add("meshes", { positions, normals, uvs: corners.flat(), indices: [[0, 1, 2, 0, 2, 3]], ...more });
  }

  /** A node at (x, y) that shows a unit square, unless `attributes` names another Mesh. */
  tile(Name, [x, y, z = 0], Materials, attributes) {
    this.#square ??= this.square();
    return this.add("nodes", { Name, Location: [x, y, -z], Materials, Mesh: this.#square, ...attributes });
  }

  /** A track that has one value from time 0 and another from time 1. */
  change(channel, target, before, after) {
    this.add("updates", track(channel, target, [0, 1], [before, after]));
    return this;
  }

  bytes() {
    return raw3d({ ...this.#sections, properties: this.properties });
  }
}

export const GRID_SIDE = 20;
export const GRID_STEP = 0.2;

/** The centre of a cell of grid(). */
export const cellCenter = (cell) =>
  [cell % GRID_SIDE, Math.floor(cell / GRID_SIDE)].map((step) => (step + 0.5 - GRID_SIDE / 2) * GRID_STEP);

/**
 * A scene large enough to be batched: node n, named "cell n", fills cell n of a grid from -2 to 2. Odd cells share a
 * mesh and even ones have their own; every third is mirrored, and the top row is on a layer of its own. At time 1,
 * cell 1 is gone, cell 3 is no longer mirrored, and cell 5 has moved to cell 1.
 */
export function grid() {
  const set = new Set3d({ AmbientLightColor: [1, 1, 1] });
  const shared = set.square(GRID_STEP);
  const materials = [set.lit([1, 0, 0]), set.lit([0, 1, 0])];
  set.add("layers", { Name: "rest" });
  set.add("layers", { Name: "top" });
  for (let cell = 0; cell < GRID_SIDE ** 2; cell++) {
    set.tile(`cell ${cell}`, cellCenter(cell), materials[cell % 2], {
      Mesh: cell % 2 ? shared : set.square(GRID_STEP),
      Scale: [cell % 3 ? 1 : -1, 1, 1],
      Layer: +(cell >= GRID_SIDE * (GRID_SIDE - 1)),
    });
  }
  set.change("Delete", { Node: 1 }, false, true).change("SX", { Node: 3 }, -1, 1);
  return set.change("X", { Node: 5 }, cellCenter(5)[0], cellCenter(1)[0]);
}
