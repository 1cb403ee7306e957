// A mesh's arrays as one block for the deformer. They are the host's to write to, so they are checked on the way in.
import { Block, Layout } from "../memory.js";
import type { MeshFacts, Model } from "../model.js";
import type { Mesh, Skin } from "../types.js";

type Source = Float32Array | Uint32Array | Uint16Array | undefined;
type Placed = { offset: number; length: number } | undefined;

export interface MeshBlock {
  block: Block;
  /** Positions, normals and tangents. */
  vectors: Placed[];
  /** Offsets, joints, weights and dual-quaternion shares. */
  influences: Placed[];
  /** For each shape its vertices, position offsets and normal offsets. */
  shapes: Placed[][];
}

function isTransferred(array: Source): boolean {
  try {
    // Only a detached array refuses to be read from, and it looks empty.
    if (array?.length === 0) array.slice();
    return false;
  } catch {
    return true;
  }
}

function isArray(array: Source, Type: new () => object, length: number): boolean {
  return array instanceof Type && array.length === length;
}

function isOptionalFloats(array: Source, length: number): boolean {
  return array === undefined || isArray(array, Float32Array, length);
}

function allBelow(array: Uint32Array | Uint16Array, limit: number): boolean {
  for (let i = 0; i < array.length; i++) if (array[i] >= limit) return false;
  return true;
}

function findSkinFault(
  { influences, dualQuaternionWeights }: Skin,
  { vertexCount, jointCount }: MeshFacts,
): string | undefined {
  const { offsets, joints, weights } = influences;
  if (!isArray(offsets, Uint32Array, vertexCount + 1) || offsets[0] !== 0) return "skin.influences.offsets";
  for (let vertex = 0; vertex < vertexCount; vertex++)
    if (offsets[vertex + 1] <= offsets[vertex]) return "skin.influences.offsets";
  if (!isArray(joints, Uint16Array, offsets[vertexCount]) || !allBelow(joints, jointCount))
    return "skin.influences.joints";
  if (!isArray(weights, Float32Array, joints.length)) return "skin.influences.weights";
  return isOptionalFloats(dualQuaternionWeights, vertexCount) ? undefined : "skin.dualQuaternionWeights";
}

/** The first array that would take the kernel outside the mesh. */
function findFault({ positions, normals, tangents, skin, morphs }: Mesh, facts: MeshFacts): string | undefined {
  const { vertexCount } = facts;
  if (!isArray(positions, Float32Array, vertexCount * 3)) return "positions";
  if (!isOptionalFloats(normals, vertexCount * 3)) return "normals";
  if (!isOptionalFloats(tangents, vertexCount * 4)) return "tangents";
  if (Boolean(skin) !== facts.jointCount > 0) return "skin";
  const shapes = morphs.flatMap((morph) => morph.shapes);
  if (shapes.length !== facts.shapeCount) return "morphs";
  for (const { vertices, positionOffsets, normalOffsets } of shapes) {
    if (!(vertices instanceof Uint32Array) || !allBelow(vertices, vertexCount)) return "shape's vertices";
    if (!isArray(positionOffsets, Float32Array, vertices.length * 3)) return "shape's positionOffsets";
    if (!isOptionalFloats(normalOffsets, vertices.length * 3)) return "shape's normalOffsets";
  }
  return skin && findSkinFault(skin, facts);
}

function copyMesh(model: Model, index: number): MeshBlock {
  const mesh = model.meshes[index];
  const { offsets, joints, weights } = mesh.skin?.influences ?? {};
  const vectors = [mesh.positions, mesh.normals, mesh.tangents];
  const influences = [offsets, joints, weights, mesh.skin?.dualQuaternionWeights];
  const shapes = mesh.morphs
    .flatMap((morph) => morph.shapes)
    .map((s) => [s.vertices, s.positionOffsets, s.normalOffsets]);
  if ([vectors, influences, ...shapes].flat().some(isTransferred))
    throw new Error(`deform() needs the arrays of mesh ${index}, which have been transferred`);
  const fault = findFault(mesh, model.meshFacts[index]);
  if (fault) throw new RangeError(`mesh ${index} cannot be deformed: a change has put its ${fault} out of range`);

  const layout = new Layout();
  const pieces: [offset: number, bytes: Uint8Array][] = [];
  const place = (array: Source): Placed => {
    if (!array) return undefined;
    const offset = layout.add(array.byteLength);
    pieces.push([offset, new Uint8Array(array.buffer, array.byteOffset, array.byteLength)]);
    return { offset, length: array.length };
  };
  const placed = {
    vectors: vectors.map(place),
    influences: influences.map(place),
    shapes: shapes.map((shape) => shape.map(place)),
  };
  const block = new Block(model.block.module, layout.size, (memory, address) => {
    for (const [offset, bytes] of pieces) memory.set(bytes, address + offset);
  });
  // The scene keeps the copy, so the host's arrays are read this once.
  model.owner.lease([block], 0);
  block.write = undefined;
  return { block, ...placed };
}

const copies = new WeakMap<MeshFacts, MeshBlock>();

export function meshBlock(model: Model, mesh: number): MeshBlock {
  const copy = copies.get(model.meshFacts[mesh]) ?? copyMesh(model, mesh);
  copies.set(model.meshFacts[mesh], copy);
  return copy;
}
