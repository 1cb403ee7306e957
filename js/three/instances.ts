// Nodes that draw one mesh with the same materials, as one InstancedMesh.
import { Box3, type BufferGeometry, InstancedMesh, type Material, Matrix4, type Object3D, Sphere } from "three";
import { MIRROR, mirrorX } from "./arrays.js";
import { adopt, type Drawing, setDrawFlags } from "./drawing.js";

export type Handedness = "plain" | "mirrored" | "sheared";

const FIRST_CAPACITY = 16;
/** The squared cosine between two axes beyond which an instance's normals are visibly wrong. */
const MOST_SHEAR = 1e-4;

/** Three.js lights an instance wrongly when it is sheared, and turns it inside out when it is mirrored. */
export function handednessOf(matrix: Matrix4): Handedness {
  const e = matrix.elements;
  const xx = e[0] * e[0] + e[1] * e[1] + e[2] * e[2];
  const yy = e[4] * e[4] + e[5] * e[5] + e[6] * e[6];
  const zz = e[8] * e[8] + e[9] * e[9] + e[10] * e[10];
  const xy = e[0] * e[4] + e[1] * e[5] + e[2] * e[6];
  const xz = e[0] * e[8] + e[1] * e[9] + e[2] * e[10];
  const yz = e[4] * e[8] + e[5] * e[9] + e[6] * e[10];
  if (xy * xy > MOST_SHEAR * xx * yy || xz * xz > MOST_SHEAR * xx * zz || yz * yz > MOST_SHEAR * yy * zz)
    return "sheared";
  return matrix.determinantAffine() < 0 ? "mirrored" : "plain";
}

const box = new Box3();
const sphere = new Sphere();
const placed = new Matrix4();

/** Widens `bounds` to hold a sphere moved by the matrix at `at`. */
export function includeSphere(bounds: Box3, local: Sphere, matrices: Float32Array, at: number): void {
  sphere.copy(local).applyMatrix4(placed.fromArray(matrices, at));
  bounds.union(sphere.getBoundingBox(box));
}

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
    this.#mesh.removeFromParent().dispose();
    this.#mesh = this.#createMesh(this.#shown.length * 2);
    this.#mesh.instanceMatrix.array.set(this.#matrices);
    this.#matrices = this.#mesh.instanceMatrix.array as Float32Array;
  }

  write(instance: Instance, matrix: Matrix4): void {
    if (instance.slot < 0) {
      if (this.#shown.length * 16 === this.#matrices.length) this.#grow();
      instance.slot = this.#shown.push(instance) - 1;
      if (!this.#mesh.parent) this.#group.add(this.#mesh);
      this.#mesh.matrixWorldNeedsUpdate = true;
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
    this.#mesh.removeFromParent().dispose();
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

  hide(): void {
    this.#batch.remove(this);
  }

  dispose(): void {
    this.hide();
    this.#release();
  }
}
