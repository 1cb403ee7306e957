// What a pose gives for the mesh of a node: skin matrices, morph and shape weights, deformed vertices and bounds.
import type { DeformedMesh } from "../api.js";
import { show } from "../checks.js";
import { heldBy } from "../memory.js";
import { vec3 } from "../states.js";
import type { Box, Vec3 } from "../types.js";
import { Deformer } from "./deformer.js";
import type { PoseMemory } from "./pose-memory.js";

/** The arrays that a pose hands out for one node, until its mesh changes. */
interface NodeArrays {
  mesh: number;
  /** Views of scratch. */
  palette: Float32Array;
  shapeScratch: Float32Array;
  skinMatrices: Float32Array | undefined;
  shapeWeights: Float32Array | undefined;
  morphWeights: Float32Array | undefined;
  deformer: Deformer | undefined;
}

function unite(a: Box | undefined, b: Box | undefined): Box | undefined {
  if (!a || !b) return a ?? b;
  return {
    min: a.min.map((value, axis) => Math.min(value, b.min[axis])) as Vec3,
    max: a.max.map((value, axis) => Math.max(value, b.max[axis])) as Vec3,
  };
}

export class PosedMeshes {
  readonly #pose: PoseMemory;
  /** The public pose, which every view keeps alive. */
  readonly #holder: object;
  readonly #meshesWord: number;
  readonly #byNode: (NodeArrays | undefined)[] = [];
  /** bounds() keeps one deformer for each mesh, however many nodes draw it. */
  readonly #measurers = new Map<number, Deformer>();

  constructor(pose: PoseMemory, holder: object) {
    this.#pose = pose;
    this.#holder = holder;
    this.#meshesWord = pose.word("meshes");
  }

  #arraysOf(method: string, node: number): NodeArrays {
    const pose = this.#pose;
    pose.checkNode(method, node);
    const mesh = pose.heap.integers[this.#meshesWord + node];
    const known = this.#byNode[node];
    if (known?.mesh === mesh) return known;
    const facts = pose.model.meshFacts[mesh];
    if (!facts) throw new RangeError(`node ${node} has no mesh`);
    if (known?.deformer) pose.owner.release(known.deformer.lease);
    const arrays: NodeArrays = {
      mesh,
      palette: new Float32Array(pose.heap.buffer, pose.scratch, Math.max(facts.jointCount, 1) * 16),
      shapeScratch: new Float32Array(pose.heap.buffer, pose.scratch, facts.shapeCount),
      skinMatrices: undefined,
      shapeWeights: undefined,
      morphWeights: undefined,
      deformer: undefined,
    };
    this.#byNode[node] = arrays;
    return arrays;
  }

  #computePalette(node: number, arrays: NodeArrays): Float32Array {
    const { wasm, block, address, scratch } = this.#pose;
    wasm.posePalette(block, address, node, arrays.mesh, scratch);
    return arrays.palette;
  }

  #computeShapeWeights(arrays: NodeArrays): Float32Array {
    const { wasm, block, address, scratch } = this.#pose;
    wasm.poseShapeWeights(block, address, arrays.mesh, scratch);
    return arrays.shapeScratch;
  }

  skinMatrices(node: number, out: Float32Array | undefined): Float32Array {
    const arrays = this.#arraysOf("skinMatrices", node);
    if (this.#pose.model.meshFacts[arrays.mesh].jointCount === 0)
      throw new RangeError(`the mesh of node ${node} has no skin`);
    const { length } = arrays.palette;
    if (out === undefined) arrays.skinMatrices ??= new Float32Array(length);
    else if (!(out instanceof Float32Array) || out.length < length)
      throw new TypeError(`out must be a Float32Array of at least ${length} numbers, got ${show(out)}`);
    const result = out ?? (arrays.skinMatrices as Float32Array);
    result.set(this.#computePalette(node, arrays));
    return result;
  }

  morphWeights(node: number): Float32Array {
    const pose = this.#pose;
    const arrays = this.#arraysOf("morphWeights", node);
    const { firstMorph, morphCount } = pose.model.meshFacts[arrays.mesh];
    pose.isExposed = true;
    arrays.morphWeights ??= heldBy(
      this.#holder,
      new Float32Array(pose.heap.buffer, (pose.word("morphs") + firstMorph) * 4, morphCount),
    );
    return arrays.morphWeights;
  }

  shapeWeights(node: number): Float32Array {
    const arrays = this.#arraysOf("shapeWeights", node);
    arrays.shapeWeights ??= new Float32Array(arrays.shapeScratch.length);
    const result = arrays.shapeWeights;
    const weights = this.#computeShapeWeights(arrays);
    // For the few numbers that most meshes have, a loop beats set().
    for (let i = 0; i < weights.length; i++) result[i] = weights[i];
    return result;
  }

  #createDeformer(mesh: number): Deformer {
    return new Deformer(this.#pose.model, mesh, this.#pose.owner, this.#holder);
  }

  #run(deformer: Deformer, node: number, arrays: NodeArrays): DeformedMesh {
    deformer.palette.set(this.#computePalette(node, arrays));
    if (deformer.shapeWeights.length > 0) deformer.shapeWeights.set(this.#computeShapeWeights(arrays));
    return deformer.run();
  }

  deform(node: number): DeformedMesh {
    const arrays = this.#arraysOf("deform", node);
    arrays.deformer ??= this.#createDeformer(arrays.mesh);
    return this.#run(arrays.deformer, node, arrays);
  }

  #deformedBounds(node: number): Box | undefined {
    const arrays = this.#arraysOf("bounds", node);
    const deformer = this.#measurers.get(arrays.mesh) ?? this.#createDeformer(arrays.mesh);
    this.#measurers.set(arrays.mesh, deformer);
    this.#run(deformer, node, arrays);
    return deformer.bounds();
  }

  /** Whether its joints alone place the mesh, so that it lies in one place whichever node draws it. */
  #ignoresNode(mesh: number): boolean {
    const { data, meshFacts } = this.#pose.model;
    const { firstJoint, jointCount } = meshFacts[mesh];
    return jointCount > 0 && !data.jointNodes.subarray(firstJoint, firstJoint + jointCount).includes(-1);
  }

  bounds(only: number | undefined): Box | undefined {
    const pose = this.#pose;
    if (only === undefined) pose.checkAlive("bounds");
    else pose.checkNode("bounds", only);
    const { floats, integers, bytes } = pose.heap;
    const found = pose.wasm.poseRigidBounds(pose.block, pose.address, only ?? -1, pose.scratch);
    let box = found ? { min: vec3(floats, pose.scratch / 4), max: vec3(floats, pose.scratch / 4 + 3) } : undefined;
    const drawn = pose.address + pose.model.data.pose.drawn;
    const measured = new Set<number>();
    for (let node = only ?? 0; node < (only === undefined ? pose.model.nodeCount : only + 1); node++) {
      const mesh = integers[this.#meshesWord + node];
      if (mesh < 0 || (only === undefined && !bytes[drawn + node]) || measured.has(mesh)) continue;
      const facts = pose.model.meshFacts[mesh];
      if (!facts || facts.jointCount + facts.morphCount === 0) continue;
      box = unite(box, this.#deformedBounds(node));
      if (this.#ignoresNode(mesh)) measured.add(mesh);
    }
    return box;
  }
}
