// Nodes that draw one mesh with the same materials, as one InstancedMesh.
import { Box3, type BufferGeometry, InstancedMesh, type Material, type Matrix4, type Object3D, Sphere } from "three";
import { type Handedness, handednessOf, includeSphere, MIRROR, mirrorX } from "../support/arrays.js";
import { discard } from "../support/versions.js";
import { adopt, type Drawing, setDrawFlags } from "./drawing.js";

const FIRST_CAPACITY = 16;

class BatchMesh extends InstancedMesh {
  readonly #bounds = new Box3();
  readonly #sphere = new Sphere();

  /** Three.js calls it when it next needs the bounds; the stock one makes a new sphere each time. */
  override computeBoundingSphere(): void {
    const local = this.geometry.boundingSphere as Sphere;
    const matrices = this.instanceMatrix.array as Float32Array;
    this.#bounds.makeEmpty();
    for (let slot = 0; slot < this.count; slot++) includeSphere(this.#bounds, local, matrices, slot * 16);
    this.boundingSphere = this.#bounds.getBoundingSphere(this.#sphere);
  }
}

export interface BatchOptions {
  readonly geometry: BufferGeometry;
  readonly material: Material | Material[];
  readonly mirrored: boolean;
  readonly castsShadow: boolean;
  readonly decal: boolean;
  release(): void;
}

/** The instances that are shown fill its first slots, in no particular order. */
export class Batch {
  readonly handedness: Handedness;
  readonly #group: Object3D;
  readonly #options: BatchOptions;
  readonly #shown: Instance[] = [];
  #mesh: BatchMesh;
  #matrices: Float32Array;

  constructor(group: Object3D, options: BatchOptions) {
    this.handedness = options.mirrored ? "mirrored" : "plain";
    this.#group = group;
    this.#options = options;
    this.#mesh = this.#createMesh(FIRST_CAPACITY);
    this.#matrices = this.#mesh.instanceMatrix.array as Float32Array;
  }

  #createMesh(capacity: number): BatchMesh {
    const { geometry, material, mirrored, castsShadow, decal } = this.#options;
    const mesh = adopt(
      new BatchMesh(geometry, material, capacity),
      (hit) => this.#shown[hit.instanceId ?? -1]?.node ?? -1,
    );
    mesh.name = geometry.name;
    if (mirrored) mesh.matrix.copy(MIRROR);
    setDrawFlags(mesh, castsShadow, decal);
    return mesh;
  }

  #grow(): void {
    discard(this.#mesh);
    this.#mesh = this.#createMesh(this.#shown.length * 2);
    this.#mesh.instanceMatrix.array.set(this.#matrices);
    this.#matrices = this.#mesh.instanceMatrix.array as Float32Array;
  }

  write(instance: Instance, matrix: Matrix4): void {
    if (instance.slot < 0) {
      if (this.#shown.length * 16 === this.#matrices.length) this.#grow();
      instance.slot = this.#shown.push(instance) - 1;
      if (!this.#mesh.parent) this.#group.add(this.#mesh);
    }
    const at = instance.slot * 16;
    const matrices = this.#matrices;
    const { elements } = matrix;
    for (let i = 0; i < 16; i++) matrices[at + i] = elements[i];
    if (this.handedness === "mirrored") mirrorX(matrices, 4, at, at + 16);
    this.#touch();
  }

  remove(instance: Instance): void {
    if (instance.slot < 0) return;
    const last = this.#shown.pop() as Instance;
    if (last !== instance) {
      this.#matrices.copyWithin(instance.slot * 16, last.slot * 16, last.slot * 16 + 16);
      last.slot = instance.slot;
      this.#shown[last.slot] = last;
    }
    instance.slot = -1;
    if (this.#shown.length === 0) this.#mesh.removeFromParent();
    this.#touch();
  }

  #touch(): void {
    const mesh = this.#mesh;
    mesh.count = this.#shown.length;
    mesh.instanceMatrix.needsUpdate = true;
    mesh.boundingSphere = null;
    mesh.boundingBox = null;
  }

  dispose(): void {
    discard(this.#mesh);
    this.#options.release();
  }
}

export class Instance implements Drawing {
  readonly node: number;
  /** -1 while it is hidden. */
  slot = -1;
  readonly #batch: Batch;
  readonly #release: () => void;

  constructor(batch: Batch, node: number, release: () => void) {
    this.node = node;
    this.#batch = batch;
    this.#release = release;
  }

  place(matrix: Matrix4): boolean {
    if (handednessOf(matrix) !== this.#batch.handedness) return false;
    this.#batch.write(this, matrix);
    return true;
  }

  repaint(): boolean {
    return false;
  }

  hide(): void {
    this.#batch.remove(this);
  }

  dispose(): void {
    this.hide();
    this.#release();
  }
}
