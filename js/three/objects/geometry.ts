// A mesh as a BufferGeometry that any stock material can draw.
import type { Mesh, Scene } from "rigreel";
import { BufferAttribute, BufferGeometry, Matrix3, type Matrix4 } from "three";
import { type Traits, UV_ATTRIBUTES, vertexArrays } from "../nodes/geometry.js";
import { type MorphTarget, morphTargetsOf } from "./names.js";

function denseOffsets(mesh: Mesh, { name, shape }: MorphTarget, offsets: Float32Array | undefined): BufferAttribute {
  const dense = new Float32Array(mesh.positions.length);
  const { vertices } = shape;
  for (let i = 0; offsets && i < vertices.length; i++) {
    for (let axis = 0; axis < 3; axis++) dense[vertices[i] * 3 + axis] += offsets[i * 3 + axis];
  }
  return Object.assign(new BufferAttribute(dense, 3), { name });
}

function addMorphs(geometry: BufferGeometry, mesh: Mesh): void {
  if (mesh.morphs.length === 0) return;
  const targets = morphTargetsOf(mesh);
  if (targets.length === 0) return;
  geometry.morphTargetsRelative = true;
  geometry.morphAttributes.position = targets.map((each) => denseOffsets(mesh, each, each.shape.positionOffsets));
  if (!mesh.normals || !targets.some(({ shape }) => shape.normalOffsets)) return;
  geometry.morphAttributes.normal = targets.map((each) => denseOffsets(mesh, each, each.shape.normalOffsets));
}

/** What BufferGeometry.applyMatrix4() leaves out: morph targets, and the winding and handedness under a mirror. */
function transform(geometry: BufferGeometry, mesh: Mesh, matrix: Matrix4): void {
  geometry.applyMatrix4(matrix);
  const { position = [], normal = [] } = geometry.morphAttributes as Record<string, BufferAttribute[]>;
  for (const offsets of position) offsets.applyMatrix3(new Matrix3().setFromMatrix4(matrix));
  const determinant = matrix.determinant();
  const turn = new Matrix3().getNormalMatrix(matrix).multiplyScalar(Math.cbrt(Math.abs(determinant)));
  for (const offsets of normal) offsets.applyMatrix3(turn);
  if (determinant >= 0 || mesh.topology !== "triangles") return;
  const indices = (geometry.index as BufferAttribute).array;
  for (let at = 0; at < indices.length; at += 3)
    [indices[at + 1], indices[at + 2]] = [indices[at + 2], indices[at + 1]];
  const tangents = geometry.getAttribute("tangent")?.array ?? [];
  for (let at = 3; at < tangents.length; at += 4) tangents[at] *= -1;
}

/** A group's `materialIndex` is its slot. `matrix` is baked into the vertices. `takesArrays` spares copying the mesh's. */
export function createGeometry(
  scene: Scene,
  mesh: Mesh,
  traits: Traits,
  matrix: Matrix4 | undefined,
  takesArrays: boolean,
): BufferGeometry {
  const own = (array: Float32Array | Uint32Array) => (takesArrays && !matrix ? array : array.slice());
  const geometry = new BufferGeometry();
  geometry.name = mesh.name;
  const arrays = vertexArrays(scene, mesh, traits);
  // A host may want any set, for a light map, say, and not only those that the file's textures use.
  for (let set = 0; set < Math.min(mesh.uvs.length, UV_ATTRIBUTES.length); set++)
    arrays.set(UV_ATTRIBUTES[set], [mesh.uvs[set], 2]);
  arrays.forEach((entry, name) => void geometry.setAttribute(name, new BufferAttribute(own(entry[0]), entry[1])));
  geometry.setIndex(new BufferAttribute(own(mesh.indices), 1));
  for (const { start, count, slot } of mesh.parts) geometry.addGroup(start, count, slot);
  addMorphs(geometry, mesh);
  if (mesh.skin) {
    const { joints, weights } = mesh.skin.pack(4);
    geometry.setAttribute("skinIndex", new BufferAttribute(joints, 4));
    geometry.setAttribute("skinWeight", new BufferAttribute(weights, 4));
  }
  if (matrix) transform(geometry, mesh, matrix);
  return geometry;
}
