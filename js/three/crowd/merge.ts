// Gathers all that one material draws of a figure, from however many meshes, into one geometry.
import type { Mesh, Pose } from "rigreel";
import { BufferAttribute, InstancedBufferGeometry } from "three";
import type { Assets } from "../assets.js";
import { type Selection, TABLE_ATTRIBUTE, VertexTable } from "../deform/vertex-table.js";
import { baseMaterials } from "../materials/materials.js";
import { setVertexArrays, type Traits, type vertexArrays, withKey } from "../nodes/geometry.js";
import type { Figure, FigureMember } from "./figure.js";

type VertexArrays = ReturnType<typeof vertexArrays>;

/** What one member adds to a geometry. */
interface Piece extends Selection {
  readonly member: FigureMember;
  readonly vertices: number[];
  /** Positions in `vertices`. */
  readonly indices: number[];
}

export class Merged {
  /** An index into scene.materials, or -1. */
  readonly base: number;
  readonly traits: Traits;
  readonly decal: boolean;
  readonly castsShadow: boolean;
  readonly #pieces: Piece[] = [];

  constructor(base: number, traits: Traits, decal: boolean, castsShadow: boolean) {
    this.base = base;
    this.traits = traits;
    this.decal = decal;
    this.castsShadow = castsShadow;
  }

  /** `places` is scratch, with -1 for each of the member's vertices before and after. */
  add(member: FigureMember, parts: Mesh["parts"], places: Int32Array): void {
    const vertices: number[] = [];
    const indices: number[] = [];
    for (const { start, count } of parts) {
      for (let at = 0; at < count; at++) {
        const vertex = member.mesh.indices[start + (member.mirrored ? count - 1 - at : at)];
        if (places[vertex] < 0) places[vertex] = vertices.push(vertex) - 1;
        indices.push(places[vertex]);
      }
    }
    for (const vertex of vertices) places[vertex] = -1;
    this.#pieces.push({ member, vertices, indices });
  }

  /** The member that a vertex of the geometry came from, and its index there. */
  sourceOf(vertex: number): [member: FigureMember, vertex: number] {
    let [piece, rest] = [0, vertex];
    while (rest >= this.#pieces[piece].vertices.length) rest -= this.#pieces[piece++].vertices.length;
    return [this.#pieces[piece].member, this.#pieces[piece].vertices[rest]];
  }

  build(arraysOf: (member: FigureMember) => VertexArrays): { geometry: InstancedBufferGeometry; table: VertexTable } {
    const pieces = this.#pieces;
    const vertexCount = pieces.reduce((sum, { vertices }) => sum + vertices.length, 0);
    const indices = new Uint32Array(pieces.reduce((sum, piece) => sum + piece.indices.length, 0));
    const arrays: VertexArrays = new Map();
    let [firstVertex, firstIndex] = [0, 0];
    for (const piece of pieces) {
      for (const [name, [source, width]] of arraysOf(piece.member)) {
        if (name === "tangent" && !this.traits.tangents) continue;
        if (!arrays.has(name)) arrays.set(name, [new Float32Array(vertexCount * width), width]);
        const [out] = arrays.get(name) as [Float32Array, number];
        for (const [place, vertex] of piece.vertices.entries()) {
          for (let i = 0; i < width; i++) out[(firstVertex + place) * width + i] = source[vertex * width + i];
        }
      }
      for (const place of piece.indices) indices[firstIndex++] = firstVertex + place;
      firstVertex += piece.vertices.length;
    }
    const table = new VertexTable(pieces);
    const geometry = new InstancedBufferGeometry();
    setVertexArrays(geometry, arrays);
    geometry.setAttribute(TABLE_ATTRIBUTE, table.attribute).setIndex(new BufferAttribute(indices, 1));
    return { geometry, table };
  }
}

function hasMaps(material: object): boolean {
  return Object.entries(material).some(([field, value]) => /texture$/i.test(field) && value >= 0);
}

export function mergeByMaterial(assets: Assets, rest: Pose, figure: Figure): Merged[] {
  const { scene } = assets;
  const byKey = new Map<string, Merged>();
  const isTextured = scene.materials.map(hasMaps);
  for (const member of figure.members) {
    const { node, mesh, meshIndex } = member;
    const baseOf = baseMaterials(scene, node, rest.layers[node]);
    const [decal, castsShadow] = [rest.decals[node] !== 0, scene.nodes.castsShadow[node] !== 0];
    const places = new Int32Array(mesh.positions.length / 3).fill(-1);
    const all = assets.traits(meshIndex);
    const flat = withKey({ ...all, tangents: false });
    const untextured = withKey({ ...flat, uvSets: [] });
    const partsByBase = new Map<number, Mesh["parts"][number][]>();
    for (const part of mesh.parts) {
      const base = baseOf(part.slot);
      if (!partsByBase.get(base)?.push(part)) partsByBase.set(base, [part]);
    }
    for (const [base, parts] of partsByBase) {
      // Without what that material has no use for, so that more meshes can share it.
      const traits = !isTextured[base] ? untextured : scene.materials[base].normalTexture >= 0 ? all : flat;
      const key = `${base} ${decal} ${castsShadow} ${traits.key}`;
      const merged = byKey.get(key) ?? new Merged(base, traits, decal, castsShadow);
      byKey.set(key, merged);
      merged.add(member, parts, places);
    }
  }
  return [...byKey.values()];
}
