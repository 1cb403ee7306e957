// One material of a squad's characters, in one draw call.
import {
  BufferAttribute,
  BufferGeometry,
  type Camera,
  DetachedBindMode,
  type InstancedBufferGeometry,
  type Intersection,
  type Material,
  Matrix4,
  Mesh,
  Ray,
  type Raycaster,
  type Skeleton,
  SkinnedMesh,
  Vector3,
  type Vector4,
} from "three";
import type { TableMesh } from "../deform/instances.js";
import type { Texels } from "../deform/texels.js";
import type { VertexTable } from "../deform/vertex-table.js";
import { sharesAt } from "../nodes/picking.js";
import { MIRROR } from "../support/arrays.js";
import { announceDisposal } from "../support/versions.js";
import type { Squad } from "./squad.js";

const ray = new Ray();
const inverse = new Matrix4();

/** Those that do not lie wholly to one side of the ray, which spares Three.js its far slower test for nearly all. */
function trianglesAround({ origin, direction }: Ray, positions: Float32Array, indices: ArrayLike<number>): number[] {
  const aslant = Math.abs(direction.x) < 0.5 ? new Vector3(1, 0, 0) : new Vector3(0, 1, 0);
  const across = aslant.cross(direction);
  const up = across.clone().cross(direction);
  const point = new Vector3();
  const sides = new Uint8Array(positions.length / 3);
  for (let vertex = 0; vertex < sides.length; vertex++) {
    point.fromArray(positions, vertex * 3).sub(origin);
    const x = point.dot(across);
    const y = point.dot(up);
    sides[vertex] = (x > 0 ? 1 : 0) | (x < 0 ? 2 : 0) | (y > 0 ? 4 : 0) | (y < 0 ? 8 : 0);
  }
  const triangles: number[] = [];
  for (let at = 0; at < indices.length; at += 3) {
    if ((sides[indices[at]] & sides[indices[at + 1]] & sides[indices[at + 2]]) === 0) triangles.push(at / 3);
  }
  return triangles;
}

export class CrowdMesh extends SkinnedMesh<InstancedBufferGeometry> implements TableMesh {
  readonly table: VertexTable;
  readonly instanceTexels: number;
  readonly squad: Squad;

  constructor(
    { geometry, table }: { geometry: InstancedBufferGeometry; table: VertexTable },
    material: Material | Material[],
    squad: Squad,
    skeleton: Skeleton,
  ) {
    super(geometry, material);
    this.table = table;
    this.instanceTexels = squad.instanceTexels;
    this.squad = squad;
    this.bindMode = DetachedBindMode;
    this.skeleton = skeleton;
    if (squad.isMirrored) this.matrix.copy(MIRROR);
    // The same objects, so that they follow each update.
    this.boundingBox = squad.box;
    this.boundingSphere = squad.sphere;
    geometry.boundingBox ??= squad.box;
    geometry.boundingSphere ??= squad.sphere;
  }

  override computeBoundingBox(): void {}

  override computeBoundingSphere(): void {}

  /** One vertex has a place for each character, so precise bounds get the corners of the squad's box in turn. */
  override applyBoneTransform<Target extends Vector3 | Vector4>(vertex: number, target: Target): Target {
    const { min, max } = this.squad.box;
    return Object.assign(target, vertex % 2 ? max : min);
  }

  instancesFor(camera: Camera): Texels {
    const { instances, count } = this.squad.viewOf(camera, this.matrixWorld);
    this.geometry.instanceCount = count;
    return instances;
  }

  /** A hit's `instanceId` is its character. */
  override raycast(raycaster: Raycaster, hits: Intersection[]): void {
    ray.copy(raycaster.ray).applyMatrix4(inverse.copy(this.matrixWorld).invert());
    for (const { character, matrix, weights } of this.squad.along(ray)) {
      const first = hits.length;
      const positions = this.#positionsOf(character, matrix, weights);
      const triangles = trianglesAround(ray, positions, (this.geometry.index as BufferAttribute).array);
      if (triangles.length > 0) this.#standIn(positions, triangles).raycast(raycaster, hits);
      for (const hit of hits.slice(first)) {
        const faceIndex = triangles[hit.faceIndex as number];
        Object.assign(hit, { barycoord: sharesAt(hit), faceIndex, object: this, instanceId: character });
      }
    }
  }

  #positionsOf(character: number, matrix: Matrix4, weights: Float32Array): Float32Array {
    const { position } = this.geometry.attributes;
    const matrices = (this.skeleton.boneMatrices as Float32Array).subarray(
      character * this.squad.figure.joints.nodes.length * 16,
    );
    const placed = new Float32Array(position.count * 3);
    const point = new Vector3();
    for (let vertex = 0; vertex < position.count; vertex++) {
      this.table.position(vertex, point.fromBufferAttribute(position, vertex), matrices, weights);
      point.applyMatrix4(matrix).toArray(placed, vertex * 3);
    }
    return placed;
  }

  /** A plain mesh of some of the triangles, with its vertices at `positions`. */
  #standIn(positions: Float32Array, triangles: readonly number[]): Mesh {
    const { uv } = this.geometry.attributes;
    const { array } = this.geometry.index as BufferAttribute;
    const geometry = new BufferGeometry().setIndex(triangles.flatMap((at) => [...array.subarray(at * 3, at * 3 + 3)]));
    geometry.setAttribute("position", new BufferAttribute(positions, 3));
    if (uv) geometry.setAttribute("uv", uv);
    geometry.boundingSphere = this.squad.sphere;
    const standIn = new Mesh(geometry, this.material);
    standIn.matrixWorld = this.matrixWorld;
    return standIn;
  }

  override dispose(): void {
    this.geometry.dispose();
    this.table.texture.dispose();
    announceDisposal(this);
  }
}
