// Gathers all that one material draws of a figure, from however many meshes, into one geometry.
import type { Pose, Scene } from "rigreel";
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
  /** For each of the mesh's vertices, its position in `vertices`, or -1. */
  readonly places: Int32Array;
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

  add(member: FigureMember, start: number, count: number): void {
    if (this.#pieces.at(-1)?.member !== member) {
      const places = new Int32Array(member.mesh.positions.length / 3).fill(-1);
      this.#pieces.push({ member, vertices: [], indices: [], places });
    }
    const { vertices, indices, places } = this.#pieces.at(-1) as Piece;
    for (let at = 0; at < count; at++) {
      const vertex = member.mesh.indices[start + (member.mirrored ? count - 1 - at : at)];
      if (places[vertex] < 0) places[vertex] = vertices.push(vertex) - 1;
      indices.push(places[vertex]);
    }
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

/** Without what that material has no use for, so that more meshes can share it. */
function traitsFor(scene: Scene, base: number, traits: Traits): Traits {
  const fields = Object.entries(scene.materials[base] ?? {});
  const hasMaps = fields.some(([field, value]) => /texture$/i.test(field) && (value as number) >= 0);
  const tangents = traits.tangents && scene.materials[base]?.normalTexture >= 0;
  return withKey({ ...traits, tangents, uvSets: hasMaps ? traits.uvSets : [] });
}

export function mergeByMaterial(assets: Assets, rest: Pose, figure: Figure): Merged[] {
  const { scene } = assets;
  const byKey = new Map<string, Merged>();
  for (const member of figure.members) {
    const { node, mesh, meshIndex } = member;
    const baseOf = baseMaterials(scene, node, rest.layers[node]);
    const [decal, castsShadow] = [rest.decals[node] !== 0, scene.nodes.castsShadow[node] !== 0];
    for (const { slot, start, count } of mesh.parts) {
      const traits = traitsFor(scene, baseOf(slot), assets.traits(meshIndex));
      const key = `${baseOf(slot)} ${decal} ${castsShadow} ${traits.key}`;
      const merged = byKey.get(key) ?? new Merged(baseOf(slot), traits, decal, castsShadow);
      byKey.set(key, merged);
      merged.add(member, start, count);
    }
  }
  return [...byKey.values()];
}
