// The public Pose. It hands out the views, and passes each job on.
import type { AimOptions, ClipReference, DeformedMesh, MixLayer, Pose, ReachOptions, Scene } from "../api.js";
import { show } from "../checks.js";
import { DISPOSE, heldBy } from "../memory.js";
import type { Model } from "../model.js";
import type { NodeReference } from "../paths.js";
import { readButtons, readEnvironment } from "../states.js";
import type {
  AttributeValue,
  Box,
  ButtonState,
  CameraState,
  Environment,
  LightState,
  Material,
  NodeState,
  Quaternion,
  Vec3,
} from "../types.js";
import { blendPoses } from "./blend.js";
import { Mixer } from "./mixer.js";
import type { FlagPart, FloatPart, IntegerPart, PoseLayout } from "./pose-layout.js";
import { PoseMemory } from "./pose-memory.js";
import { PosedMeshes } from "./posed-meshes.js";
import { cameraStates, lightStates, nodeState, slotMaterial } from "./readings.js";
import { aim, reach, setWorldPosition, setWorldRotation, worldPosition, worldRotation } from "./steering.js";

type View = Float32Array | Int32Array | Uint8Array;
const NO_OPTIONS = {};

export class ScenePose implements Pose {
  readonly #scene: Scene;
  readonly #memory: PoseMemory;
  readonly #mixer: Mixer;
  readonly #meshes: PosedMeshes;
  readonly #views: Partial<Record<keyof PoseLayout, View>> = {};

  constructor(scene: Scene, model: Model) {
    this.#scene = scene;
    this.#memory = new PoseMemory(this, model);
    this.#mixer = new Mixer(this.#memory);
    this.#meshes = new PosedMeshes(this.#memory, this);
  }

  sample(clip: ClipReference, seconds: number): this {
    this.#memory.checkAlive("sample");
    this.#mixer.sample(clip, seconds);
    return this;
  }

  mix(layers: readonly MixLayer[]): this {
    this.#memory.checkAlive("mix");
    this.#mixer.mix(layers);
    return this;
  }

  reset(): this {
    const memory = this.#memory;
    memory.checkAlive("reset");
    memory.wasm.poseReset(memory.block, memory.address);
    memory.markPristine();
    return this;
  }

  update(): this {
    const memory = this.#memory;
    memory.checkAlive("update");
    memory.wasm.poseUpdate(memory.block, memory.address);
    memory.markChanged();
    return this;
  }

  #peer(name: string, pose: Pose): PoseMemory {
    if (!(pose instanceof ScenePose)) throw new TypeError(`${name} must be a pose, got ${show(pose)}`);
    if (pose.#scene !== this.#scene) throw new RangeError(`${name} must be a pose of the same scene`);
    pose.#memory.checkAlive("blend");
    return pose.#memory;
  }

  blend(a: Pose, b: Pose, weight: number, mask?: Float32Array): this {
    this.#memory.checkAlive("blend");
    blendPoses(this.#memory, this.#peer("a", a), this.#peer("b", b), weight, mask);
    return this;
  }

  reach(end: NodeReference, target: Readonly<Vec3>, options: ReachOptions = NO_OPTIONS): this {
    reach(this.#memory, end, target, options);
    return this;
  }

  aim(node: NodeReference, target: Readonly<Vec3>, options: AimOptions): this {
    aim(this.#memory, node, target, options);
    return this;
  }

  worldPosition(node: NodeReference, out: Vec3 = [0, 0, 0]): Vec3 {
    return worldPosition(this.#memory, node, out);
  }

  worldRotation(node: NodeReference, out: Quaternion = [0, 0, 0, 1]): Quaternion {
    return worldRotation(this.#memory, node, out);
  }

  setWorldPosition(node: NodeReference, position: Readonly<Vec3>): this {
    setWorldPosition(this.#memory, node, position);
    return this;
  }

  setWorldRotation(node: NodeReference, rotation: Readonly<Quaternion>): this {
    setWorldRotation(this.#memory, node, rotation);
    return this;
  }

  get scene(): Scene {
    return this.#scene;
  }

  get pristine(): boolean {
    return this.#memory.pristine;
  }

  get movable(): Uint8Array | undefined {
    return this.#memory.movable;
  }

  #view<Kind extends View>(
    part: keyof PoseLayout,
    Type: new (buffer: ArrayBuffer, offset: number, length: number) => Kind,
    length: number,
  ): Kind {
    const known = this.#views[part];
    if (known) return known as Kind;
    const { heap, address, model, owner } = this.#memory;
    // The memory of a disposed pose may be another's by now.
    const view = owner.alive
      ? new Type(heap.buffer, address + model.data.pose[part], length)
      : new Type(new ArrayBuffer(length * Float32Array.BYTES_PER_ELEMENT), 0, length);
    this.#views[part] = heldBy(this, view);
    return view;
  }

  #floatView(part: keyof PoseLayout, length: number): Float32Array {
    return this.#view(part, Float32Array, length);
  }

  #locals(part: FloatPart, width: number): Float32Array {
    const memory = this.#memory;
    const views = this.#views;
    if (!views.translations && !views.rotations && !views.scales && memory.owner.alive) {
      memory.wasm.posePublish(memory.block, memory.address);
      memory.isExposed = true;
    }
    return this.#floatView(part, memory.model.nodeCount * width);
  }

  #flags(part: FlagPart): Uint8Array {
    return this.#view(part, Uint8Array, this.#memory.model.nodeCount);
  }

  #integers(part: IntegerPart): Int32Array {
    return this.#view(part, Int32Array, this.#memory.model.nodeCount);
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
    return this.#floatView("worldMatrices", this.#memory.model.nodeCount * 16);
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
    const { animatedMaterials, tables } = this.#memory.model.data;
    return this.#floatView("materials", animatedMaterials.length * tables.material.stride);
  }
  get lightValues(): Float32Array {
    const { lightCount, tables } = this.#memory.model.data;
    return this.#floatView("lights", lightCount * tables.light.stride);
  }

  skinMatrices(node: number, out?: Float32Array): Float32Array {
    return this.#meshes.skinMatrices(node, out);
  }
  morphWeights(node: number): Float32Array {
    return this.#meshes.morphWeights(node);
  }
  shapeWeights(node: number): Float32Array {
    return this.#meshes.shapeWeights(node);
  }
  deform(node: number): DeformedMesh {
    return this.#meshes.deform(node);
  }
  bounds(node?: number): Box | undefined {
    return this.#meshes.bounds(node);
  }

  node(node: number): NodeState {
    return nodeState(this.#memory, node);
  }
  material(node: number, slot: number): Material | undefined {
    return slotMaterial(this.#memory, node, slot);
  }
  lights(): LightState[] {
    return lightStates(this.#memory);
  }
  cameras(): CameraState[] {
    return cameraStates(this.#memory);
  }

  attributes(node: number): Record<string, AttributeValue> {
    const memory = this.#memory;
    memory.checkAlive("attributes");
    return memory.model.readAttributes(node, (variable) => memory.heap.floats[memory.word("variables") + variable]);
  }

  buttons(): ButtonState[] {
    const memory = this.#memory;
    memory.checkAlive("buttons");
    return readButtons(memory.model.data, memory.heap.floats, memory.word("buttons"));
  }

  environment(): Environment {
    const memory = this.#memory;
    memory.checkAlive("environment");
    return readEnvironment(memory.model.data, memory.heap.floats, memory.word("environment"));
  }

  dispose(): void {
    this.#memory.owner.dispose();
  }

  [DISPOSE](): void {
    this.dispose();
  }
}
