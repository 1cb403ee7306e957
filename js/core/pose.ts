import type { ClipReference, DeformedMesh, Pose, Scene } from "./api.js";
import { checkFinite, checkIndex, show } from "./checks.js";
import { stringAt } from "./decode.js";
import { Deformer } from "./deformer.js";
import type { Heap } from "./heap.js";
import type { FlagPart, FloatPart, IntegerPart, PoseLayout } from "./imported.js";
import { addressOf, DISPOSE, heldBy, Owner } from "./memory.js";
import type { Model } from "./model.js";
import type { Motion } from "./motion.js";
import { type Placement, readButtons, readCamera, readEnvironment, readLight, readMaterial, vec3 } from "./states.js";
import type {
  AttributeValue,
  Box,
  ButtonState,
  CameraState,
  Environment,
  LightState,
  Material,
  NodeState,
  Vec3,
} from "./types.js";
import type { Exports } from "./wasm.js";

const ORDERS = ["XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"] as const;
const INTERPOLATIONS = ["default", "none", "linear", "dual-quaternion"] as const;
const NO_MATERIAL = -2;

/** The arrays that a pose hands out for one node, until its mesh changes. Each pair is a view of scratch and a copy. */
interface NodeArrays {
  mesh: number;
  palette?: [scratch: Float32Array, result: Float32Array];
  shapes?: [scratch: Float32Array, result: Float32Array];
  morphs?: Float32Array;
  deformer?: Deformer;
}

function unite(a: Box | undefined, b: Box | undefined): Box | undefined {
  if (!a || !b) return a ?? b;
  return {
    min: a.min.map((value, axis) => Math.min(value, b.min[axis])) as Vec3,
    max: a.max.map((value, axis) => Math.max(value, b.max[axis])) as Vec3,
  };
}

export class ScenePose implements Pose {
  readonly #scene: Scene;
  readonly #model: Model;
  readonly #owner: Owner;
  readonly #heap: Heap;
  readonly #sample: Exports["poseSample"];
  readonly #block: number;
  readonly #address: number;
  readonly #scratch: number;
  readonly #views: Partial<Record<keyof PoseLayout, Float32Array | Int32Array | Uint8Array>> = {};
  readonly #nodeArrays = new Map<number, NodeArrays>();
  #pristine = true;
  // Once the host has the local transforms or morph weights it may write to them, and each sample has to undo that.
  #exposed = false;
  #lastClip: ClipReference | undefined;
  #clipIndex = -1;
  #motion: Motion | undefined;

  constructor(scene: Scene, model: Model) {
    this.#scene = scene;
    this.#model = model;
    this.#owner = new Owner(this, model.owner);
    const lease = this.#owner.lease([model.block], model.data.pose.size + model.scratchBytes);
    this.#heap = lease.heap;
    this.#sample = lease.heap.wasm.poseSample;
    this.#block = addressOf(model.block, lease);
    this.#address = lease.address;
    this.#scratch = lease.address + model.data.pose.size;
    this.reset();
  }

  // A freed address may belong to another pose, and C cannot tell.
  #checkAlive(method: string): void {
    if (!this.#owner.alive) throw new Error(`${method}() needs a pose that has not been disposed, nor its scene`);
  }

  #checkNode(method: string, node: number): void {
    this.#checkAlive(method);
    checkIndex("node", node, this.#model.nodes.count);
  }

  sample(clip: ClipReference, seconds: number): this {
    this.#checkAlive("sample");
    if (clip !== this.#lastClip || this.#clipIndex < 0) this.#chooseClip(clip);
    checkFinite("seconds", seconds);
    const motion = this.#motion;
    this.#pristine = motion === undefined;
    if (motion === undefined) {
      this.#sample(this.#block, this.#address, this.#clipIndex, seconds, +this.#exposed);
    } else {
      motion.lease.heap.wasm.motionPlay(motion.address, seconds);
      this.#adopt(motion.state);
    }
    return this;
  }

  #chooseClip(clip: ClipReference): void {
    const { recipe, motion } = this.#model.record(clip);
    this.#lastClip = clip;
    this.#clipIndex = recipe.clip;
    this.#motion = motion;
  }

  #adopt(state: Uint8Array): void {
    this.#heap.bytes.set(state, this.#address);
    this.#heap.wasm.poseForget(this.#address);
  }

  reset(): this {
    this.#checkAlive("reset");
    this.#heap.wasm.poseReset(this.#block, this.#address);
    this.#pristine = true;
    return this;
  }

  update(): this {
    this.#checkAlive("update");
    this.#heap.wasm.poseUpdate(this.#block, this.#address);
    this.#pristine = false;
    return this;
  }

  #checkPeer(name: string, pose: Pose): asserts pose is ScenePose {
    if (!(pose instanceof ScenePose)) throw new TypeError(`${name} must be a pose, got ${show(pose)}`);
    if (pose.#model !== this.#model) throw new RangeError(`${name} must be a pose of the same scene`);
    pose.#checkAlive("blend");
  }

  blend(a: Pose, b: Pose, weight: number, mask?: Float32Array): this {
    this.#checkAlive("blend");
    this.#checkPeer("a", a);
    this.#checkPeer("b", b);
    checkFinite("weight", weight);
    const { count } = this.#model.nodes;
    if (mask !== undefined && mask?.length !== count)
      throw new RangeError(`mask must have ${count} weights, one per node`);
    for (let node = 0; mask && node < count; node++) {
      if (!Number.isFinite(mask[node])) checkFinite(`mask[${node}]`, mask[node]);
    }
    this.#pristine = false;
    const heap = this.#heap;
    if (a.#heap !== heap || b.#heap !== heap) return this.#blendElsewhere(a, b, weight, mask);
    if (mask) heap.floats.set(mask, this.#scratch / 4);
    heap.wasm.poseBlend(this.#block, this.#address, a.#address, b.#address, weight, mask ? this.#scratch : 0);
    return this;
  }

  #blendElsewhere(a: ScenePose, b: ScenePose, weight: number, mask: Float32Array | undefined): this {
    const model = this.#model;
    const { size, stateSize } = model.data.pose;
    model.blendRoom ??= model.owner.lease([model.block], size + stateSize + model.nodes.count * 4);
    const { heap, address: first } = model.blendRoom;
    const block = addressOf(model.block, model.blendRoom);
    const second = first + size;
    heap.wasm.poseReset(block, first);
    heap.bytes.set(a.#heap.bytes.subarray(a.#address, a.#address + stateSize), first);
    heap.bytes.set(b.#heap.bytes.subarray(b.#address, b.#address + stateSize), second);
    if (mask) heap.floats.set(mask, (second + stateSize) / 4);
    heap.wasm.poseBlend(block, first, first, second, weight, mask ? second + stateSize : 0);
    this.#adopt(heap.bytes.subarray(first, first + stateSize));
    return this;
  }

  get scene(): Scene {
    return this.#scene;
  }

  get pristine(): boolean {
    return this.#pristine;
  }

  #floatView(part: keyof PoseLayout, length: number): Float32Array {
    this.#views[part] ??= heldBy(
      this,
      new Float32Array(this.#heap.buffer, this.#address + this.#model.data.pose[part], length),
    );
    return this.#views[part] as Float32Array;
  }

  #locals(part: FloatPart, width: number): Float32Array {
    this.#exposed = true;
    return this.#floatView(part, this.#model.nodes.count * width);
  }

  #flags(part: FlagPart): Uint8Array {
    this.#views[part] ??= heldBy(
      this,
      new Uint8Array(this.#heap.buffer, this.#address + this.#model.data.pose[part], this.#model.nodes.count),
    );
    return this.#views[part] as Uint8Array;
  }

  #integers(part: IntegerPart): Int32Array {
    this.#views[part] ??= heldBy(
      this,
      new Int32Array(this.#heap.buffer, this.#address + this.#model.data.pose[part], this.#model.nodes.count),
    );
    return this.#views[part] as Int32Array;
  }

  /** The position of a part among the heap's 32-bit words. */
  #word(part: keyof PoseLayout): number {
    return (this.#address + this.#model.data.pose[part]) / 4;
  }

  get translations(): Float32Array {
    return this.#locals("translations", 3);
  }
  get rotations(): Float32Array {
    return this.#locals("rotations", 4);
  }
  get scales(): Float32Array {
    return this.#locals("scales", 3);
  }
  get worldMatrices(): Float32Array {
    return this.#floatView("worldMatrices", this.#model.nodes.count * 16);
  }
  get visible(): Uint8Array {
    return this.#flags("visible");
  }
  get deleted(): Uint8Array {
    return this.#flags("deleted");
  }
  get removed(): Uint8Array {
    return this.#flags("removed");
  }
  get drawn(): Uint8Array {
    return this.#flags("drawn");
  }
  get billboards(): Uint8Array {
    return this.#flags("billboards");
  }
  get decals(): Uint8Array {
    return this.#flags("decals");
  }
  get parents(): Int32Array {
    return this.#integers("parents");
  }
  get meshes(): Int32Array {
    return this.#integers("meshes");
  }
  get layers(): Int32Array {
    return this.#integers("layers");
  }
  get highlights(): Int32Array {
    return this.#integers("highlights");
  }
  get materialValues(): Float32Array {
    const { animatedMaterials, tables } = this.#model.data;
    return this.#floatView("materials", animatedMaterials.length * tables.material.stride);
  }
  get lightValues(): Float32Array {
    const { lightCount, tables } = this.#model.data;
    return this.#floatView("lights", lightCount * tables.light.stride);
  }

  #arraysOf(method: string, node: number): NodeArrays {
    this.#checkNode(method, node);
    const mesh = this.meshes[node];
    let arrays = this.#nodeArrays.get(node);
    if (arrays?.mesh === mesh) return arrays;
    if (!this.#model.meshFacts[mesh]) throw new RangeError(`node ${node} has no mesh`);
    if (arrays?.deformer) this.#owner.release(arrays.deformer.lease);
    arrays = { mesh };
    this.#nodeArrays.set(node, arrays);
    return arrays;
  }

  #scratchPair(length: number): [Float32Array, Float32Array] {
    return [new Float32Array(this.#heap.buffer, this.#scratch, length), new Float32Array(length)];
  }

  /** Leaves the matrices in scratch. */
  #palette(node: number, arrays: NodeArrays): [Float32Array, Float32Array] {
    arrays.palette ??= this.#scratchPair(Math.max(this.#model.meshFacts[arrays.mesh].jointCount, 1) * 16);
    this.#heap.wasm.posePalette(this.#block, this.#address, node, arrays.mesh, this.#scratch);
    return arrays.palette;
  }

  skinMatrices(node: number): Float32Array {
    const arrays = this.#arraysOf("skinMatrices", node);
    if (this.#model.meshFacts[arrays.mesh].jointCount === 0)
      throw new RangeError(`the mesh of node ${node} has no skin`);
    const pair = this.#palette(node, arrays);
    pair[1].set(pair[0]);
    return pair[1];
  }

  morphWeights(node: number): Float32Array {
    const arrays = this.#arraysOf("morphWeights", node);
    const { firstMorph, morphCount } = this.#model.meshFacts[arrays.mesh];
    this.#exposed = true;
    arrays.morphs ??= heldBy(
      this,
      new Float32Array(this.#heap.buffer, (this.#word("morphs") + firstMorph) * 4, morphCount),
    );
    return arrays.morphs;
  }

  shapeWeights(node: number): Float32Array {
    const arrays = this.#arraysOf("shapeWeights", node);
    arrays.shapes ??= this.#scratchPair(this.#model.meshFacts[arrays.mesh].shapeCount);
    this.#heap.wasm.poseShapeWeights(this.#block, this.#address, arrays.mesh, this.#scratch);
    arrays.shapes[1].set(arrays.shapes[0]);
    return arrays.shapes[1];
  }

  #deformer(node: number): Deformer {
    const arrays = this.#arraysOf("deform", node);
    arrays.deformer ??= new Deformer(this.#model, arrays.mesh, this.#owner, this);
    const { deformer } = arrays;
    deformer.palette.set(this.#palette(node, arrays)[0]);
    if (deformer.shapeWeights.length > 0) deformer.shapeWeights.set(this.shapeWeights(node));
    deformer.run();
    return deformer;
  }

  deform(node: number): DeformedMesh {
    return this.#deformer(node).result;
  }

  bounds(node?: number): Box | undefined {
    if (node === undefined) this.#checkAlive("bounds");
    else this.#checkNode("bounds", node);
    const { wasm, floats } = this.#heap;
    const found = wasm.poseRigidBounds(this.#block, this.#address, node ?? -1, this.#scratch);
    let box = found ? { min: vec3(floats, this.#scratch / 4), max: vec3(floats, this.#scratch / 4 + 3) } : undefined;
    const { meshes, drawn } = this;
    for (let each = node ?? 0; each < (node === undefined ? meshes.length : node + 1); each++) {
      const facts =
        meshes[each] < 0 || (node === undefined && !drawn[each]) ? undefined : this.#model.meshFacts[meshes[each]];
      if (facts && facts.jointCount + facts.morphCount > 0) box = unite(box, this.#deformer(each).bounds());
    }
    return box;
  }

  node(node: number): NodeState {
    this.#checkNode("node", node);
    const { wasm, floats } = this.#heap;
    const { strings } = this.#model.data;
    const rotation = this.#word("rotations") + node * 4;
    const order = wasm.poseEuler(this.#block, this.#address, node, this.#scratch);
    return {
      translation: vec3(floats, this.#word("translations") + node * 3),
      rotation: [...vec3(floats, rotation), floats[rotation + 3]],
      euler: vec3(floats, this.#scratch / 4),
      eulerOrder: ORDERS[order],
      scale: vec3(floats, this.#word("scales") + node * 3),
      visible: this.visible[node] !== 0,
      deleted: this.deleted[node] !== 0,
      parent: this.parents[node],
      mesh: this.meshes[node],
      layer: this.layers[node],
      interpolation: INTERPOLATIONS[this.#integers("interpolations")[node]],
      interactionMode: this.#integers("interactionModes")[node],
      highlight: this.highlights[node],
      optimized: this.#flags("optimized")[node] !== 0,
      billboard: this.billboards[node] !== 0,
      decal: this.decals[node] !== 0,
      userData: stringAt(strings, this.#integers("userData")[node]),
      clientOwner: stringAt(strings, this.#integers("clientOwners")[node]),
    };
  }

  attributes(node: number): Record<string, AttributeValue> {
    this.#checkAlive("attributes");
    return this.#model.readAttributes(node, (variable) => this.#heap.floats[this.#word("variables") + variable]);
  }

  material(node: number, slot: number): Material | undefined {
    this.#checkNode("material", node);
    checkIndex("slot", slot, 2 ** 31);
    const { wasm, floats, integers } = this.#heap;
    const { data } = this.#model;
    const { stride } = data.tables.material;
    const base = wasm.poseBaseMaterial(this.#block, this.#address, node, slot);
    const row = this.#model.materialRow(node, slot, base);
    if (row === undefined) return base < 0 ? undefined : readMaterial(data, base, data.materialValues, base * stride);
    if (integers[this.#word("materialBases") + row] === NO_MATERIAL) return undefined;
    return readMaterial(data, base, floats, this.#word("materials") + row * stride);
  }

  #placement(index: number): Placement {
    const { wasm, floats } = this.#heap;
    const node = wasm.posePlacement(this.#block, this.#address, index, this.#scratch);
    const start = this.#scratch / 4;
    return { node, position: vec3(floats, start), direction: vec3(floats, start + 3), up: vec3(floats, start + 6) };
  }

  lights(): LightState[] {
    this.#checkAlive("lights");
    const { data } = this.#model;
    return Array.from({ length: data.lightCount }, (_, i) =>
      readLight(data, this.#heap.floats, this.#word("lights") + i * data.tables.light.stride, this.#placement(i)),
    );
  }

  cameras(): CameraState[] {
    this.#checkAlive("cameras");
    const { data } = this.#model;
    return Array.from({ length: data.cameraCount }, (_, i) =>
      readCamera(
        data,
        this.#heap.floats,
        this.#word("cameras") + i * data.tables.camera.stride,
        this.#placement(data.lightCount + i),
      ),
    );
  }

  buttons(): ButtonState[] {
    this.#checkAlive("buttons");
    return readButtons(this.#model.data, this.#heap.floats, this.#word("buttons"));
  }

  environment(): Environment {
    this.#checkAlive("environment");
    return readEnvironment(this.#model.data, this.#heap.floats, this.#word("environment"));
  }

  dispose(): void {
    this.#owner.dispose();
    this.#nodeArrays.clear();
  }

  [DISPOSE](): void {
    this.dispose();
  }
}
