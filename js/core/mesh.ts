import { show } from "./checks.js";
import type { ImportedMesh, ImportedScene, ImportedSkin } from "./load/imported.js";
import type { Mesh, PackedSkin, Skin } from "./types.js";

function pack({ influences, rescaled }: ImportedSkin, count: number): PackedSkin {
  if (count !== 4 && count !== 8) throw new RangeError(`count must be 4 or 8, got ${show(count)}`);
  const { offsets, joints: allJoints, weights: allWeights } = influences;
  const vertexCount = offsets.length - 1;
  const joints = new Uint16Array(vertexCount * count);
  const weights = new Float32Array(vertexCount * count);
  let dropped = 0;
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const first = offsets[vertex];
    const end = offsets[vertex + 1];
    let kept = end;
    let sum = 1;
    if (end - first > count) {
      kept = first + count;
      sum = 0;
      for (let i = first; i < kept; i++) sum += allWeights[i];
      // They are sorted, so all that was cut off is zero if both its ends are.
      if (allWeights[kept] !== 0 || allWeights[end - 1] !== 0) dropped++;
    }
    for (let i = first, out = vertex * count; i < kept; i++, out++) {
      joints[out] = allJoints[i];
      weights[out] = allWeights[i] / sum;
    }
  }
  return { joints, weights, dropped, rescaled };
}

function createSkin(skin: ImportedSkin, scene: ImportedScene): Skin {
  const end = skin.firstJoint + skin.jointCount;
  return {
    joints: scene.jointNodes.slice(skin.firstJoint, end),
    inverseBindMatrices: scene.inverseBindMatrices.slice(skin.firstJoint * 16, end * 16),
    influences: skin.influences,
    maxInfluences: skin.maxInfluences,
    dualQuaternionWeights: skin.dualQuaternionWeights,
    pack: (count) => pack(skin, count),
  };
}

const counted = new WeakMap<Mesh, Uint32Array>();

// A recording has millions of vertices that came one for one from the file, and few hosts ask.
const COUNTING: PropertyDescriptor = {
  enumerable: true,
  get(this: Mesh) {
    let vertices = counted.get(this);
    if (!vertices) {
      vertices = new Uint32Array(this.positions.length / 3).map((_, vertex) => vertex);
      counted.set(this, vertices);
    }
    return vertices;
  },
};

export function createMesh(imported: ImportedMesh, scene: ImportedScene): Mesh {
  const mesh: Omit<Mesh, "sourceVertices"> = {
    name: imported.name,
    topology: imported.topology,
    positions: imported.positions,
    normals: imported.normals,
    tangents: imported.tangents,
    uvs: imported.uvs,
    uvSetNames: imported.uvSetNames,
    colors: imported.colors,
    indices: imported.indices,
    parts: imported.parts,
    bounds: imported.bounds,
    skin: imported.skin && createSkin(imported.skin, scene),
    morphs: imported.morphs,
  };
  const value = imported.sourceVertices;
  return Object.defineProperty(mesh, "sourceVertices", value ? { value, enumerable: true } : COUNTING) as Mesh;
}
