// Every influence and every shape offset of every vertex, uploaded once. shaders/glsl-table.ts and tsl-table.ts deform
// by it, and position() does the same for rays. All three follow pose.deform().
//
//   The vertex's attribute   its first texel, its influences, its dual-quaternion share, its shapes
//   For each influence       joint, weight, -, -
//   Then for each shape      the position's offset, shape;  the normal's offset, -
import type { Mesh } from "rigreel";
import { BufferAttribute, Matrix4, Quaternion, Vector3, Vector4 } from "three";
import { type Member, shapesOf } from "./reach.js";
import { MOST_TEXELS, Texels } from "./texels.js";

export const TABLE_ATTRIBUTE = "rigreelVertex";

/** Some of a member's vertices, in the order in which a geometry has them. */
export interface Selection {
  readonly member: Member;
  readonly vertices: ArrayLike<number>;
}

/** Whether one texture holds the table of these meshes. */
export function fitsTable(meshes: readonly Mesh[]): boolean {
  let texels = 0;
  for (const mesh of meshes) {
    texels += mesh.skin?.influences.joints.length ?? mesh.positions.length / 3;
    for (const { vertices } of shapesOf(mesh)) texels += 2 * vertices.length;
  }
  return texels <= MOST_TEXELS;
}

/** Calls `visit` for each offset that a shape has for a selected vertex, with that vertex's place in the selection. */
function eachOffset({ member, vertices }: Selection, visit: (place: number, shape: number, entry: number) => void) {
  if (member.mesh.morphs.length === 0) return;
  const places = new Int32Array(member.mesh.positions.length / 3).fill(-1);
  for (let place = 0; place < vertices.length; place++) places[vertices[place]] = place;
  for (const [shape, { vertices: moved }] of shapesOf(member.mesh).entries()) {
    for (let entry = 0; entry < moved.length; entry++) {
      if (places[moved[entry]] >= 0) visit(places[moved[entry]], shape, entry);
    }
  }
}

/** Fills in all but the first texel of each vertex. */
function describe(selection: Selection, headers: Float32Array): void {
  const { skin } = selection.member.mesh;
  const offsets = skin?.influences.offsets;
  for (let place = 0; place < selection.vertices.length; place++) {
    const vertex = selection.vertices[place];
    headers[place * 4 + 1] = offsets ? offsets[vertex + 1] - offsets[vertex] : 1;
    headers[place * 4 + 2] = skin?.dualQuaternionWeights?.[vertex] ?? 0;
  }
  eachOffset(selection, (place) => headers[place * 4 + 3]++);
}

function write(selection: Selection, headers: Float32Array, values: Float32Array): void {
  const { member, vertices } = selection;
  const influences = member.mesh.skin?.influences;
  const ends = new Uint32Array(vertices.length);
  for (let place = 0; place < vertices.length; place++) {
    const first = influences?.offsets[vertices[place]] ?? 0;
    let at = headers[place * 4] * 4;
    for (let i = first; i < first + headers[place * 4 + 1]; i++, at += 4) {
      values[at] = member.joints[influences?.joints[i] ?? 0];
      values[at + 1] = influences?.weights[i] ?? 1;
    }
    ends[place] = at;
  }
  const shapes = shapesOf(member.mesh);
  eachOffset(selection, (place, shape, entry) => {
    const { positionOffsets, normalOffsets } = shapes[shape];
    for (let axis = 0; axis < 3; axis++) {
      values[ends[place] + axis] = positionOffsets[entry * 3 + axis];
      values[ends[place] + 4 + axis] = normalOffsets?.[entry * 3 + axis] || 0;
    }
    values[ends[place] + 3] = member.firstShape + shape;
    ends[place] += 8;
  });
}

const matrix = new Matrix4();
const [rest, moved, translation, scale, scaleSum] = Array.from({ length: 5 }, () => new Vector3());
const [rotation, heaviest, dual] = Array.from({ length: 3 }, () => new Quaternion());
const [realSum, dualSum] = [new Vector4(), new Vector4()];

export class VertexTable {
  readonly attribute: BufferAttribute;
  readonly texture: Texels;

  constructor(selections: readonly Selection[]) {
    const headers = new Float32Array(selections.reduce((sum, { vertices }) => sum + vertices.length * 4, 0));
    let start = 0;
    const parts = selections.map((selection) => {
      const part = headers.subarray(start, start + selection.vertices.length * 4);
      start += part.length;
      describe(selection, part);
      return part;
    });
    let texels = 0;
    for (let at = 0; at < headers.length; at += 4) {
      headers[at] = texels;
      texels += headers[at + 1] + 2 * headers[at + 3];
    }
    this.attribute = new BufferAttribute(headers, 4);
    this.texture = Texels.allocate(texels);
    for (const [at, selection] of selections.entries()) write(selection, parts[at], this.texture.values);
  }

  /** Moves `point` from where the vertex rests to where these skin matrices and shape weights put it. */
  position(vertex: number, point: Vector3, matrices: Float32Array, shapeWeights: ArrayLike<number>): Vector3 {
    const { values } = this.texture;
    const { attribute } = this;
    const first = attribute.getX(vertex) * 4;
    const end = first + attribute.getY(vertex) * 4;
    rest.copy(point);
    for (let at = end; at < end + attribute.getW(vertex) * 8; at += 8) {
      rest.addScaledVector(moved.fromArray(values, at), shapeWeights[values[at + 3]]);
    }
    const { x, y, z } = rest;
    point.setScalar(0);
    // Written out, because one ray through a crowd runs it for every vertex of several characters.
    for (let at = first; at < end; at += 4) {
      const m = values[at] * 16;
      const weight = values[at + 1];
      point.x += (matrices[m] * x + matrices[m + 4] * y + matrices[m + 8] * z + matrices[m + 12]) * weight;
      point.y += (matrices[m + 1] * x + matrices[m + 5] * y + matrices[m + 9] * z + matrices[m + 13]) * weight;
      point.z += (matrices[m + 2] * x + matrices[m + 6] * y + matrices[m + 10] * z + matrices[m + 14]) * weight;
    }
    const share = attribute.getZ(vertex);
    return share > 0 ? point.lerp(rest.applyMatrix4(this.#blendDualQuaternions(first, end, matrices)), share) : point;
  }

  #blendDualQuaternions(first: number, end: number, matrices: Float32Array): Matrix4 {
    const { values } = this.texture;
    for (const sum of [realSum, dualSum, scaleSum]) sum.setScalar(0);
    for (let at = first; at < end; at += 4) {
      matrix.fromArray(matrices, values[at] * 16).decompose(translation, rotation, scale);
      rotation.normalize();
      if (at === first) heaviest.copy(rotation);
      const weight = rotation.dot(heaviest) < 0 ? -values[at + 1] : values[at + 1];
      dual.set(translation.x, translation.y, translation.z, 0).multiply(rotation);
      realSum.addScaledVector(rotation, weight);
      dualSum.addScaledVector(dual, weight);
      scaleSum.addScaledVector(scale, values[at + 1]);
    }
    rotation.set(realSum.x, realSum.y, realSum.z, realSum.w).normalize();
    dual.set(dualSum.x, dualSum.y, dualSum.z, dualSum.w).multiply(heaviest.copy(rotation).conjugate());
    return matrix.compose(translation.set(dual.x, dual.y, dual.z).divideScalar(realSum.length()), rotation, scaleSum);
  }
}
