// Neighbours that never change and have meshes of their own, as the parts of a CAD import do, merged into one geometry.
import type { Pose } from "rigreel";
import { Box3, BufferAttribute, BufferGeometry, Matrix3, Matrix4, Vector3 } from "three";
import type { Assets } from "../assets.js";
import { baseMaterials } from "../materials/materials.js";
import { meshToWorld } from "../support/arrays.js";
import { boxOf, setBounds, type Traits, vertexArrays } from "./geometry.js";

// Small enough to be culled, for a ray to search, and for 16-bit indices.
const MOST_NODES = 256;
const MOST_VERTICES = 65535;
/** A larger mesh is worth a draw call of its own. */
const MOST_VERTICES_PER_NODE = 8192;

interface Member {
  readonly node: number;
  readonly vertexCount: number;
  readonly box: Box3;
  readonly center: Vector3;
  /** The base material of each of its mesh's parts. */
  readonly materials: readonly number[];
}

/** One part of one member, and where its triangles lie in the merged indices. */
interface Run {
  readonly member: number;
  readonly part: number;
  readonly material: number;
  start: number;
}

export class Cluster {
  readonly nodes: Int32Array;
  /** The members' world matrices at rest. */
  readonly matrices: Float32Array;
  /** Vertices are stored relative to it, which keeps their precision far from the world's origin. */
  readonly origin: Vector3;
  readonly traits: Traits;
  /** The base material of each group of the geometry. */
  readonly materials: readonly number[];
  readonly #assets: Assets;
  readonly #members: readonly Member[];
  readonly #box = new Box3();
  readonly #runs: Run[];
  readonly #indexCount: number;

  constructor(assets: Assets, members: readonly Member[], rest: Pose) {
    this.#assets = assets;
    this.#members = members;
    this.nodes = Int32Array.from(members, ({ node }) => node);
    this.traits = assets.traits(assets.scene.nodes.meshes[this.nodes[0]]);
    this.matrices = new Float32Array(members.length * 16);
    for (const [member, { node, box }] of members.entries()) {
      this.matrices.set(rest.worldMatrices.subarray(node * 16, node * 16 + 16), member * 16);
      this.#box.union(box);
    }
    this.origin = this.#box.getCenter(new Vector3());
    this.#runs = members
      .flatMap(({ materials }, member) => materials.map((material, part) => ({ member, part, material, start: 0 })))
      .sort((a, b) => a.material - b.material);
    this.materials = [...new Set(this.#runs.map(({ material }) => material))];
    let start = 0;
    for (const run of this.#runs) {
      run.start = start;
      start += this.#meshOf(run.member).parts[run.part].count;
    }
    this.#indexCount = start;
  }

  #meshOf(member: number) {
    const { meshes, nodes } = this.#assets.scene;
    return meshes[nodes.meshes[this.nodes[member]]];
  }

  nodeOfTriangle(triangle: number): number {
    const run = this.#runs.findLast(({ start }) => start <= triangle * 3);
    return run ? this.nodes[run.member] : -1;
  }

  createGeometry(): BufferGeometry {
    const { scene } = this.#assets;
    const geometry = new BufferGeometry();
    const vertexCount = countVertices(this.#members);
    const toCluster = new Matrix4().makeTranslation(this.origin.clone().negate());
    const matrix = new Matrix4();
    let first = 0;
    const placed = this.#members.map((each, member) => {
      meshToWorld(matrix, this.matrices, member, scene.nodes.meshTransform(each.node)).premultiply(toCluster);
      for (const [name, [array, width]] of vertexArrays(scene, this.#meshOf(member), this.traits)) {
        if (member === 0)
          geometry.setAttribute(name, new BufferAttribute(new Float32Array(vertexCount * width), width));
        bake(name, array, matrix, (geometry.getAttribute(name).array as Float32Array).subarray(first * width));
      }
      first += each.vertexCount;
      return { first: first - each.vertexCount, mirrored: matrix.determinant() < 0 };
    });

    const merged = new Uint16Array(this.#indexCount);
    for (const run of this.#runs) {
      const { indices, parts } = this.#meshOf(run.member);
      const { start, count } = parts[run.part];
      const { first, mirrored } = placed[run.member];
      const [second, third] = mirrored ? [2, 1] : [1, 2];
      for (let at = 0; at < count; at += 3) {
        merged[run.start + at] = first + indices[start + at];
        merged[run.start + at + second] = first + indices[start + at + 1];
        merged[run.start + at + third] = first + indices[start + at + 2];
      }
      const group = this.materials.indexOf(run.material);
      if (group === geometry.groups.length) geometry.addGroup(run.start, 0, group);
      geometry.groups[group].count += count;
    }
    geometry.setIndex(new BufferAttribute(merged, 1));
    setBounds(geometry, this.#box.clone().applyMatrix4(toCluster));
    return geometry;
  }
}

const linear = new Matrix3();

/** Writes one attribute of a mesh to the start of `out`, moved by `matrix`. */
function bake(name: string, source: Float32Array, matrix: Matrix4, out: Float32Array): void {
  out.set(source);
  if (name !== "position" && name !== "normal" && name !== "tangent") return;
  const [a, b, c, d, e, f, g, h, i] = (
    name === "normal" ? linear.getNormalMatrix(matrix) : linear.setFromMatrix4(matrix)
  ).elements;
  const [tx, ty, tz] = name === "position" ? matrix.elements.slice(12) : [0, 0, 0];
  const width = name === "tangent" ? 4 : 3;
  for (let at = 0; at < source.length; at += width) {
    const x = source[at];
    const y = source[at + 1];
    const z = source[at + 2];
    out[at] = a * x + d * y + g * z + tx;
    out[at + 1] = b * x + e * y + h * z + ty;
    out[at + 2] = c * x + f * y + i * z + tz;
  }
  if (width === 4 && matrix.determinant() < 0) for (let at = 3; at < source.length; at += 4) out[at] = -out[at];
}

function countVertices(members: readonly Member[]): number {
  return members.reduce((sum, { vertexCount }) => sum + vertexCount, 0);
}

/** Halves along the longest side until each piece is small enough. */
function* split(members: Member[]): Generator<Member[]> {
  if (members.length <= MOST_NODES && countVertices(members) <= MOST_VERTICES) return yield members;
  const size = new Box3().setFromPoints(members.map(({ center }) => center)).getSize(new Vector3());
  const axis = size.x >= size.y && size.x >= size.z ? "x" : size.y >= size.z ? "y" : "z";
  members.sort((a, b) => a.center[axis] - b.center[axis]);
  const half = members.length >> 1;
  yield* split(members.slice(0, half));
  yield* split(members.slice(half));
}

function asMember(assets: Assets, rest: Pose, node: number): Member | undefined {
  const { scene } = assets;
  const { nodes } = scene;
  const mesh = nodes.meshes[node];
  if (mesh < 0 || nodes.moving[node] || nodes.switching[node] || nodes.texts[node] >= 0) return undefined;
  if (!assets.canBatch(node, mesh) || assets.isRepeated(node, mesh)) return undefined;
  if (!rest.drawn[node] || rest.billboards[node] || rest.decals[node]) return undefined;
  const { positions, parts, bounds } = scene.meshes[mesh];
  const vertexCount = positions.length / 3;
  if (!bounds || parts.length === 0 || vertexCount > MOST_VERTICES_PER_NODE) return undefined;
  const materials = parts.map(({ slot }) => slot).map(baseMaterials(scene, node, rest.layers[node]));
  if (scene.materials[materials[0]]?.shading === "points") return undefined;
  const matrix = meshToWorld(new Matrix4(), rest.worldMatrices, node, nodes.meshTransform(node));
  if (!(Math.abs(matrix.determinant()) > 0)) return undefined;
  const box = boxOf(bounds).applyMatrix4(matrix);
  return { node, vertexCount, box, center: box.getCenter(new Vector3()), materials };
}

/** In short steps. */
export function* findClusters(assets: Assets, rest: Pose): Generator<void, Cluster[]> {
  const { nodes } = assets.scene;
  const alike = new Map<string, Member[]>();
  for (let node = 0; node < nodes.count; node++) {
    const member = asMember(assets, rest, node);
    if (!member) continue;
    // By layer too, so that hiding one takes whole clusters away.
    const key = `${rest.layers[node]} ${nodes.castsShadow[node]} ${assets.traits(nodes.meshes[node]).key}`;
    if (!alike.get(key)?.push(member)) alike.set(key, [member]);
    yield;
  }
  const clusters: Cluster[] = [];
  for (const all of alike.values()) {
    for (const members of split(all)) {
      if (members.length > 1) clusters.push(new Cluster(assets, members, rest));
      yield;
    }
  }
  return clusters;
}
