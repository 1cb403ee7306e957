// One node's deformed mesh. It lives in whichever heap has room, and shares a copy of the mesh with others there.
import type { DeformedMesh } from "../api.js";
import { addressOf, heldBy, Layout, type Lease, type Owner } from "../memory.js";
import type { Model } from "../model.js";
import { vec3 } from "../states.js";
import type { Box } from "../types.js";
import { meshBlock } from "./mesh-block.js";

// The kernel works a little way past the end of its output.
const PADDING_BYTES = 16;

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
    const { block, vectors, influences, shapes } = meshBlock(model, mesh);
    const sizes = model.home.heap.wasm;
    const layout = new Layout();
    layout.add(sizes.deformableSize(shapeCount));
    const palette = layout.add(matrixCount * 64);
    const weights = layout.add(shapeCount * 4);
    const scratch = layout.add(sizes.deformScratchSize(matrixCount));
    const outputs = vectors.map((array) => (array ? layout.add(array.length * 4 + PADDING_BYTES) : -1));

    this.lease = owner.lease([block], layout.size);
    const { heap, address: base } = this.lease;
    const start = addressOf(block, this.lease);
    const at = (array: { offset: number } | undefined): number => (array ? start + array.offset : 0);
    const [positions, normals, tangents] = vectors.map(at);
    const [offsets, joints, jointWeights, dualShares] = influences.map(at);
    heap.wasm.deformableInit(
      base,
      vertexCount,
      matrixCount,
      shapeCount,
      positions,
      normals,
      tangents,
      offsets,
      joints,
      jointWeights,
      dualShares,
    );
    shapes.forEach(([vertices, positionOffsets, normalOffsets], shape) => {
      heap.wasm.deformableSetShape(
        base,
        shape,
        vertices?.length ?? 0,
        at(vertices),
        at(positionOffsets),
        at(normalOffsets),
      );
    });
    this.palette = new Float32Array(heap.buffer, base + palette, matrixCount * 16);
    this.shapeWeights = new Float32Array(heap.buffer, base + weights, shapeCount);
    this.#scratch = base + scratch;
    this.#outputs = outputs.map((offset) => (offset < 0 ? 0 : base + offset));
    const views = ["positions", "normals", "tangents"].flatMap((name, i) =>
      outputs[i] < 0
        ? []
        : [[name, heldBy(holder, new Float32Array(heap.buffer, this.#outputs[i], vectors[i]?.length))]],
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
