// One mesh's accessors, which all the glTF meshes that draw it share.
import type { Accessor, GLTF, Material, Primitive, PrimitiveTarget } from "@gltf-transform/core";
import { KHRMeshQuantization } from "@gltf-transform/extensions";
import type { MeshoptEncoder } from "meshoptimizer/encoder";
import type { Mesh, MorphShape } from "rigreel";
import { clamp01, toLinear } from "../color.js";
import type { Output } from "../output.js";
import { roundPoints, roundToStep, toNormalized } from "../quantize.js";
import { packInfluences } from "./influences.js";
import type { VertexArray } from "./vertex-data.js";

const MODES = { points: 0, lines: 1 } as const;
const CORNERS = { points: 1, lines: 2, triangles: 3 } as const;
/** A sparse entry takes a third more room than a plain one and is slower to read, so it must save half. */
const MOST_SPARSE_SHARE = 0.4;
/** A quarter of a texel of an image 8,192 wide. */
const UV_STEP = 2 ** -15;
/** As fine as the 8-bit normals that the offsets are added to. */
const NORMAL_STEP = 2 ** -7;

export interface Compression {
  readonly encoder: typeof MeshoptEncoder;
  /** How far rounding may move a vertex, in the mesh's own space. */
  readonly distance: number;
}

function pick(values: Float32Array, width: number, vertices: Uint32Array): Float32Array {
  const picked = new Float32Array(vertices.length * width);
  for (let i = 0, to = 0; i < vertices.length; i++) {
    for (let k = 0, from = vertices[i] * width; k < width; k++) picked[to++] = values[from++];
  }
  return picked;
}

/** Gives the first three numbers of each vertex unit length in place, and a fourth the value 1 or -1. */
function normalize(values: Float32Array, width: number): Float32Array {
  for (let at = 0; at < values.length; at += width) {
    const length = Math.sqrt(values[at] ** 2 + values[at + 1] ** 2 + values[at + 2] ** 2);
    if (!(length > 0 && length < Infinity)) values.set(width === 3 ? [0, 1, 0] : [1, 0, 0], at);
    else if (Math.abs(length - 1) > 1e-6) for (let k = 0; k < 3; k++) values[at + k] /= length;
    if (width === 4) values[at + 3] = values[at + 3] < 0 ? -1 : 1;
  }
  return values;
}

/** Nothing is drawn at a corner that is not finite, so whatever has one is folded onto its other corners. */
function foldBrokenCorners(indices: Uint32Array, { positions, topology }: Mesh): Uint32Array {
  const isSound = (vertex: number) =>
    Number.isFinite(positions[vertex * 3] + positions[vertex * 3 + 1] + positions[vertex * 3 + 2]);
  const folded: number[] = [];
  for (let at = 0; at < indices.length; at += CORNERS[topology]) {
    const corners = [...indices.subarray(at, at + CORNERS[topology])];
    const sound = corners.find(isSound);
    if (sound !== undefined) folded.push(...corners.map((corner) => (isSound(corner) ? corner : sound)));
  }
  return new Uint32Array(folded);
}

function hasBrokenVertex({ positions }: Mesh): boolean {
  let sum = 0;
  for (let i = 0; i < positions.length; i++) sum += positions[i];
  return !Number.isFinite(sum);
}

/** Orders triangles and vertices as meshopt's codec likes them. Rewrites `parts`, and gives the vertices in order. */
function reorder(parts: Uint32Array[], mesh: Mesh, encoder: typeof MeshoptEncoder): Uint32Array {
  const places = new Int32Array(mesh.positions.length / 3).fill(-1);
  const vertices: number[] = [];
  for (const indices of parts) {
    const [remap, count] = encoder.reorderMesh(indices, mesh.topology === "triangles", true);
    const originals = new Uint32Array(count);
    for (let vertex = 0; vertex < remap.length; vertex++) if (remap[vertex] < count) originals[remap[vertex]] = vertex;
    for (let i = 0; i < indices.length; i++) {
      const vertex = originals[indices[i]];
      if (places[vertex] < 0) places[vertex] = vertices.push(vertex) - 1;
      indices[i] = places[vertex];
    }
  }
  return new Uint32Array(vertices);
}

export class Geometry {
  readonly mesh: Mesh;
  /** Those of the mesh's parts that draw something. */
  readonly parts: { slot: number; indices: VertexArray }[];
  readonly #output: Output;
  readonly #compression: Compression | undefined;
  /** The mesh's vertex for each that is written. */
  readonly #vertices: Uint32Array;
  readonly #attributes: Record<string, VertexArray> = {};
  readonly #colors: [opaque?: VertexArray, seeThrough?: VertexArray] = [];
  readonly #targets: PrimitiveTarget[] = [];

  constructor(output: Output, mesh: Mesh, compression: Compression | undefined) {
    this.mesh = mesh;
    this.#output = output;
    this.#compression = compression;
    const isBroken = hasBrokenVertex(mesh);
    const parts = mesh.parts
      .map(({ slot, start, count }) => {
        const indices = mesh.indices.slice(start, start + count - (count % CORNERS[mesh.topology]));
        return { slot, indices: isBroken ? foldBrokenCorners(indices, mesh) : indices };
      })
      .filter(({ indices }) => indices.length > 0);
    this.#vertices = new Uint32Array(mesh.positions.length / 3);
    if (compression)
      this.#vertices = reorder(
        parts.map(({ indices }) => indices),
        mesh,
        compression.encoder,
      );
    else for (let i = 0; i < this.#vertices.length; i++) this.#vertices[i] = i;
    // The largest index of a type would restart a strip.
    const isSmall = this.#vertices.length <= 0xffff;
    this.parts = parts.map(({ slot, indices }) => ({
      slot,
      indices: { type: "SCALAR", values: isSmall ? new Uint16Array(indices) : indices },
    }));
    if (parts.length === 0) return;
    this.#addAttributes();
    this.#addTargets();
  }

  #read(values: Float32Array, width: number): Float32Array {
    return this.#compression ? pick(values, width, this.#vertices) : values.slice();
  }

  #addAttributes(): void {
    const { positions, normals, tangents, uvs, skin, name } = this.mesh;
    const output = this.#output;
    const compression = this.#compression;
    const attributes = this.#attributes;
    const direction = (type: GLTF.AccessorType, values: Float32Array): VertexArray => {
      if (!compression) return { type, values };
      output.use(KHRMeshQuantization).setRequired(true);
      return { type, values: toNormalized(values, Int8Array, 127), normalized: true };
    };
    const points = output.repair(this.#read(positions, 3), name);
    attributes.POSITION = { type: "VEC3", values: roundPoints(points, this.#roundingOf("positions")) };
    if (normals) attributes.NORMAL = direction("VEC3", normalize(this.#read(normals, 3), 3));
    if (normals && tangents) attributes.TANGENT = direction("VEC4", normalize(this.#read(tangents, 4), 4));
    for (const [set, coordinates] of uvs.entries()) {
      const values = output.repair(this.#read(coordinates, 2), name);
      const fits = compression !== undefined && values.every((value) => value >= 0 && value <= 1);
      const stored = fits ? toNormalized(values, Uint16Array, 65535) : roundToStep(values, compression ? UV_STEP : 0);
      attributes[`TEXCOORD_${set}`] = { type: "VEC2", values: stored, normalized: fits };
    }
    const compact = compression !== undefined;
    for (const [set, { joints, weights }] of (skin ? packInfluences(skin, this.#vertices, compact) : []).entries()) {
      attributes[`JOINTS_${set}`] = { type: "VEC4", values: joints };
      attributes[`WEIGHTS_${set}`] = { type: "VEC4", values: weights, normalized: compact };
    }
  }

  /** The positions have half of the distance when there are shapes, and those share the rest. */
  #roundingOf(what: "positions" | "shapes"): number {
    const distance = this.#compression?.distance ?? 0;
    const morphCount = this.mesh.morphs.length;
    return morphCount === 0 ? distance : distance / (what === "shapes" ? 2 * morphCount : 2);
  }

  #offsets(
    shape: MorphShape,
    offsets: Float32Array | undefined,
    round: (values: Float32Array) => Float32Array,
  ): Accessor {
    const count = this.mesh.positions.length / 3;
    const dense = new Float32Array(count * 3);
    for (let i = 0; offsets && i < offsets.length; i++) dense[shape.vertices[(i / 3) | 0] * 3 + (i % 3)] += offsets[i];
    const values = this.#output.repair(this.#compression ? round(this.#read(dense, 3)) : dense, this.mesh.name);
    // Meshopt makes zeros smaller still than a sparse accessor does.
    const isSparse = !this.#compression && (!offsets || shape.vertices.length < count * MOST_SPARSE_SHARE);
    const accessor = this.#output.accessor("VEC3", values);
    return isSparse ? accessor.setSparse(true) : accessor;
  }

  #addTargets(): void {
    const { morphs, normals } = this.mesh;
    const turnsNormals = normals && morphs.some(({ shapes }) => shapes.some((shape) => shape.normalOffsets));
    const distance = this.#roundingOf("shapes");
    for (const { name, shapes } of morphs) {
      for (const [i, shape] of shapes.entries()) {
        const isInBetween = i < shapes.length - 1;
        const target = this.#output.document.createPrimitiveTarget(
          isInBetween ? `${name} ${Math.round(shape.fullWeight * 100)}%` : name,
        );
        target.setAttribute(
          "POSITION",
          this.#offsets(shape, shape.positionOffsets, (v) => roundPoints(v, distance)),
        );
        if (turnsNormals) {
          target.setAttribute(
            "NORMAL",
            this.#offsets(shape, shape.normalOffsets, (v) => roundToStep(v, NORMAL_STEP)),
          );
        }
        this.#targets.push(target);
      }
    }
  }

  #linearColors(colors: Float32Array, keepsAlpha: boolean): VertexArray {
    const values = this.#read(colors, 4);
    for (let i = 0; i < values.length; i++) {
      if (i % 4 < 3) values[i] = toLinear(clamp01(values[i]));
      else values[i] = keepsAlpha ? clamp01(values[i]) : 1;
    }
    return { type: "VEC4", values: toNormalized(values, Uint16Array, 65535), normalized: true };
  }

  /** Without `keepsAlpha` the vertices are opaque. */
  createPrimitive(indices: VertexArray, material: Material | null, keepsAlpha: boolean): Primitive {
    const primitive = this.#output.document.createPrimitive();
    if (this.mesh.topology !== "triangles") primitive.setMode(MODES[this.mesh.topology]);
    const attributes = { ...this.#attributes };
    if (this.mesh.colors) {
      const colors = this.#colors[+keepsAlpha] ?? this.#linearColors(this.mesh.colors, keepsAlpha);
      this.#colors[+keepsAlpha] = colors;
      attributes.COLOR_0 = colors;
    }
    for (const target of this.#targets) primitive.addTarget(target);
    this.#output.primitives.set(primitive, { indices, attributes });
    return primitive.setMaterial(material);
  }
}
