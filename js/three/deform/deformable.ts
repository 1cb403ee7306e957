// Chooses how a mesh is deformed on the GPU, and gives its geometry what that takes.
import type { Mesh } from "rigreel";
import { type Box3, BufferAttribute, type BufferGeometry } from "three";
import { setBounds } from "../nodes/geometry.js";
import { ExtraJoints } from "./extra-joints.js";
import { alone, reachOf, shapesOf } from "./reach.js";
import { fitsTable, TABLE_ATTRIBUTE, VertexTable } from "./vertex-table.js";

// Three.js keeps a uniform for each morph target, and every vertex of each in a texture.
const MOST_MORPH_TARGETS = 128;
const MOST_MORPH_TARGET_VERTICES = 4_000_000;

export const deforms = (mesh: Mesh): boolean => mesh.skin !== undefined || mesh.morphs.length > 0;

export const deformsOnGpu = (mesh: Mesh): boolean => fitsTable([mesh]);

function fitsMorphTargets(mesh: Mesh): boolean {
  const count = shapesOf(mesh).length;
  return count <= MOST_MORPH_TARGETS && (count * mesh.positions.length) / 3 <= MOST_MORPH_TARGET_VERTICES;
}

function addMorphTargets(geometry: BufferGeometry, mesh: Mesh): void {
  const shapes = shapesOf(mesh);
  if (shapes.length === 0) return;
  const spread = (vertices: Uint32Array, offsets: Float32Array | undefined) => {
    const dense = new Float32Array(mesh.positions.length);
    for (let entry = 0; offsets && entry < vertices.length; entry++) {
      for (let axis = 0; axis < 3; axis++) dense[vertices[entry] * 3 + axis] += offsets[entry * 3 + axis];
    }
    return new BufferAttribute(dense, 3);
  };
  geometry.morphTargetsRelative = true;
  geometry.morphAttributes.position = shapes.map((shape) => spread(shape.vertices, shape.positionOffsets));
  if (mesh.normals && shapes.some(({ normalOffsets }) => normalOffsets)) {
    geometry.morphAttributes.normal = shapes.map((shape) => spread(shape.vertices, shape.normalOffsets));
  }
  // Rays are tested against the geometry's bounds first.
  const slack = reachOf(mesh).shapes.reduce((sum, length) => sum + length, 0);
  setBounds(geometry, (geometry.boundingBox as Box3).expandByScalar(slack));
}

/** A mesh's geometry, which all that draw it share. Three.js's own shaders deform it where they can, else its table. */
export class Deformable {
  readonly mesh: Mesh;
  readonly geometry: BufferGeometry;
  readonly extraJoints: ExtraJoints | undefined;
  readonly table: VertexTable | undefined;

  constructor(mesh: Mesh, geometry: BufferGeometry) {
    this.mesh = mesh;
    this.geometry = geometry;
    if (!deforms(mesh)) return;
    const { skin } = mesh;
    const isStock = fitsMorphTargets(mesh) && !skin?.dualQuaternionWeights;
    this.extraJoints = skin && isStock ? ExtraJoints.of(skin) : undefined;
    if (this.extraJoints || (isStock && !skin)) addMorphTargets(geometry, mesh);
    else {
      const vertices = new Uint32Array(mesh.positions.length / 3).map((_, vertex) => vertex);
      this.table = new VertexTable([{ member: alone(mesh), vertices }]);
      geometry.setAttribute(TABLE_ATTRIBUTE, this.table.attribute);
    }
    if (skin || this.table) this.#addSkinAttributes();
  }

  /** Beside a table they serve only shaders that cannot be taught to read it. */
  #addSkinAttributes(): void {
    const length = (this.mesh.positions.length / 3) * 4;
    const { joints, weights } = this.extraJoints?.packed ??
      this.mesh.skin?.pack(4) ?? { joints: new Uint16Array(length), weights: new Float32Array(length).fill(1 / 4) };
    this.geometry.setAttribute("skinIndex", new BufferAttribute(joints, 4));
    this.geometry.setAttribute("skinWeight", new BufferAttribute(weights, 4));
  }

  dispose(): void {
    this.geometry.dispose();
    this.table?.texture.dispose();
  }
}
