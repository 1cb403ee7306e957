// One node's deformed mesh. It lives in whichever heap has room, and shares a copy of the mesh with others there.
import type { DeformedMesh } from "./api.js";
import { addressOf, Block, heldBy, Layout, type Lease, type Owner } from "./memory.js";
import type { Model } from "./model.js";
import { vec3 } from "./states.js";
import type { Box, Mesh } from "./types.js";

type Source = Float32Array | Uint32Array | Uint16Array | undefined;

// The kernel works a little way past the end of its output.
const PADDING_BYTES = 16;

function arraysOf({ positions, normals, tangents, skin, morphs }: Mesh): Source[] {
  const { offsets, joints, weights } = skin?.influences ?? {};
  const shapes = morphs
    .flatMap((morph) => morph.shapes)
    .flatMap((s) => [s.vertices, s.positionOffsets, s.normalOffsets]);
  return [positions, normals, tangents, offsets, joints, weights, skin?.dualQuaternionWeights, ...shapes];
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

/** A mesh's arrays as one block: the offset of each, or -1, and its length. */
export interface MeshBlock {
  block: Block;
  offsets: number[];
  lengths: number[];
}

function meshBlock(model: Model, mesh: number): MeshBlock {
  const arrays = arraysOf(model.meshes[mesh]);
  let copy = model.meshBlocks.get(mesh);
  if (copy && copy.block.homes.size > 0) return copy;
  if (arrays.some(isTransferred))
    throw new Error(`deform() needs the arrays of mesh ${mesh}, which have been transferred`);
  const layout = new Layout();
  const offsets = arrays.map((array) => (array ? layout.add(array.byteLength) : -1));
  const block = new Block(model.block.module, layout.size, (memory, address) => {
    arrays.forEach((array, i) => {
      if (array?.length)
        memory.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), address + offsets[i]);
    });
  });
  copy = { block, offsets, lengths: arrays.map((array) => array?.length ?? 0) };
  model.meshBlocks.set(mesh, copy);
  return copy;
}

export class Deformer {
  readonly lease: Lease;
  readonly result: DeformedMesh;
  /** For the pose to fill before each run. */
  readonly palette: Float32Array;
  readonly shapeWeights: Float32Array;
  readonly #scratch: number;
  readonly #outputs: number[];

  constructor(model: Model, mesh: number, owner: Owner, holder: object) {
    const { vertexCount, shapeCount, jointCount } = model.meshFacts[mesh];
    const matrixCount = Math.max(jointCount, 1);
    const { block, offsets, lengths } = meshBlock(model, mesh);
    const sizes = model.home.heap.wasm;
    const layout = new Layout();
    layout.add(sizes.deformableSize(shapeCount));
    const palette = layout.add(matrixCount * 64);
    const weights = layout.add(shapeCount * 4);
    const scratch = layout.add(sizes.deformScratchSize(matrixCount));
    const outputs = [0, 1, 2].map((i) => (offsets[i] < 0 ? -1 : layout.add(lengths[i] * 4 + PADDING_BYTES)));

    this.lease = owner.lease([block], layout.size);
    const { heap, address: base } = this.lease;
    const start = addressOf(block, this.lease);
    const addresses = offsets.map((offset) => (offset < 0 ? 0 : start + offset));
    heap.wasm.deformableInit(base, vertexCount, matrixCount, shapeCount, ...addresses.slice(0, 7));
    for (let shape = 0, i = 7; shape < shapeCount; shape++, i += 3) {
      heap.wasm.deformableSetShape(base, shape, lengths[i], ...addresses.slice(i, i + 3));
    }
    this.palette = new Float32Array(heap.buffer, base + palette, matrixCount * 16);
    this.shapeWeights = new Float32Array(heap.buffer, base + weights, shapeCount);
    this.#scratch = base + scratch;
    this.#outputs = outputs.map((offset) => (offset < 0 ? 0 : base + offset));
    const views = ["positions", "normals", "tangents"].flatMap((name, i) =>
      outputs[i] < 0 ? [] : [[name, heldBy(holder, new Float32Array(heap.buffer, this.#outputs[i], lengths[i]))]],
    );
    this.result = Object.fromEntries(views);
  }

  run(): DeformedMesh {
    const outputs = this.#outputs;
    const { heap, address } = this.lease;
    heap.wasm.deform(
      address,
      this.palette.byteOffset,
      this.shapeWeights.byteOffset,
      this.#scratch,
      outputs[0],
      outputs[1],
      outputs[2],
    );
    return this.result;
  }

  /** Of the last run. */
  bounds(): Box | undefined {
    const { wasm, floats } = this.lease.heap;
    if (!wasm.boundPoints(this.#outputs[0], this.result.positions.length / 3, this.#scratch)) return undefined;
    return { min: vec3(floats, this.#scratch / 4), max: vec3(floats, this.#scratch / 4 + 3) };
  }
}
