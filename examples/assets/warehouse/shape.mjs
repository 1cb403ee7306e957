// Builds meshes from boxes and cylinders.
import { addEntry } from "./archive.mjs";
import { add, sections, totals } from "./model.mjs";
import { range } from "./numbers.mjs";

const { PI, sin, cos } = Math;

class Shape {
  /** @type {number[]} */
  vertices = [];
  /** @type {number[][]} */
  parts = [[]];
  get #indices() {
    return this.parts[this.parts.length - 1];
  }
  /** Later faces go to the next material slot. */
  slot() {
    this.parts.push([]);
    return this;
  }
  /**
   * Adds a vertex whose coordinates are given as (across, across, along `axis`).
   * @param {number[]} centre @param {number} axis @param {number[]} offset
   * @param {number[]} normal @param {number[]} uv
   */
  vertex(centre, axis, offset, normal, uv) {
    /** @param {number[]} v */
    const turn = (v) => range(3).map((i) => v[(i + 2 - axis) % 3]);
    this.vertices.push(...turn(offset).map((v, i) => v + centre[i]), ...turn(normal), ...uv);
    return this.vertices.length / 8 - 1;
  }
  /** @param {number[]} centre @param {number[]} size */
  box(centre, size, repeat = 1) {
    for (const axis of range(3)) {
      const [a, b, c] = [1, 2, 0].map((i) => size[(axis + i) % 3] / 2);
      for (const side of [-1, 1]) {
        const [p, q, r, s] = [
          [-1, -1],
          [1, -1],
          [1, 1],
          [-1, 1],
        ].map(([u, v]) =>
          this.vertex(
            centre,
            axis,
            [u * a, v * b * side, c * side],
            [0, 0, side],
            [((u + 1) / 2) * repeat, (v + 1) / 2],
          ),
        );
        this.#indices.push(p, q, r, p, r, s);
      }
    }
    return this;
  }
  /** @param {number[]} centre @param {number} axis @param {number} radius @param {number} length */
  cylinder(centre, axis, radius, length, sides = 16) {
    /** @param {number} z @param {number[]} [normal] */
    const ring = (z, normal) =>
      range(sides + 1).map((i) => {
        const [x, y] = [cos((2 * PI * i) / sides), sin((2 * PI * i) / sides)];
        return this.vertex(centre, axis, [x * radius, y * radius, (z * length) / 2], normal ?? [x, y, 0], [
          i / sides,
          (z + 1) / 2,
        ]);
      });
    const [low, high, bottom, top] = [ring(-1), ring(1), ring(-1, [0, 0, -1]), ring(1, [0, 0, 1])];
    for (const i of range(sides)) this.#indices.push(low[i], low[i + 1], high[i + 1], low[i], high[i + 1], high[i]);
    for (const i of range(sides - 2))
      this.#indices.push(top[0], top[i + 1], top[i + 2], bottom[0], bottom[i + 2], bottom[i + 1]);
    return this;
  }
  /** @param {number} count @param {(shape: Shape, index: number) => unknown} build */
  each(count, build) {
    for (const i of range(count)) build(this, i);
    return this;
  }
  /** Writes the buffers and returns the mesh's index. */
  mesh() {
    totals.vertices += this.vertices.length / 8;
    const layout = ['Usage="Position"', 'Usage="Normal"', 'Usage="Texture" Type="Vector2"']
      .map((a) => `      <Attribute ${a} />\r\n`)
      .join("");
    const Path = addEntry(`v${sections.VertexBuffers.length}.dat`, Float32Array.from(this.vertices));
    const VertexBuffer = add("VertexBuffers", "VertexBuffer", { Path }, layout);
    const IndexBuffers = this.parts.map((indices) =>
      add("IndexBuffers", "IndexBuffer", {
        Path: addEntry(`i${sections.IndexBuffers.length}.dat`, Uint16Array.from(indices)),
      }),
    );
    return add("Meshes", "Mesh", { VertexBuffer, IndexBuffers }, "      <Bones />\r\n");
  }
}
export const shape = () => new Shape();
