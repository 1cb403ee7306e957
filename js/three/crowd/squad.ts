// The characters that one draw call can hold, and which of them each camera sees. Mirrored ones wind the other way, so
// they are a squad of their own: it holds them with x negated, and a mirrored object draws them.
import { Box3, type Camera, Frustum, Matrix4, type Ray, Sphere } from "three";
import { instanceTexels, TINT_TEXEL, WEIGHTS_TEXEL } from "../deform/instances.js";
import { Texels } from "../deform/texels.js";
import { mirrorX } from "../support/arrays.js";
import type { Figure } from "./figure.js";

/** A picture, its shadows and a mirror or two. A host that makes a new camera for every frame must not fill memory. */
const MOST_VIEWS = 16;

/** What one camera sees. Each has a texture of its own, because WebGPU draws shadows in the middle of the picture. */
interface View {
  readonly instances: Texels;
  readonly toClipSpace: Matrix4;
  version: number;
  count: number;
}

/** Of all the crowd's characters. */
type Inputs = Readonly<Record<"matrices" | "tints", Float32Array>>;

const box = new Box3();
const matrix = new Matrix4();
const frustum = new Frustum();

export class Squad {
  readonly figure: Figure;
  readonly isMirrored: boolean;
  readonly instanceTexels: number;
  /** Around all its characters. */
  readonly box = new Box3();
  readonly sphere = new Sphere();
  count = 0;
  readonly #inputs: Inputs;
  /** For each slot: its character, its instance's texels, and the two corners of its box. */
  readonly #characters: Uint32Array;
  readonly #records: Float32Array;
  readonly #boxes: Float32Array;
  #version = 0;
  readonly #views = new Map<Camera, View>();

  constructor(figure: Figure, inputs: Inputs, isMirrored: boolean) {
    const capacity = inputs.matrices.length / 16;
    this.figure = figure;
    this.isMirrored = isMirrored;
    this.instanceTexels = instanceTexels(figure.shapeCount);
    this.#inputs = inputs;
    this.#characters = new Uint32Array(capacity);
    this.#records = new Float32Array(capacity * this.instanceTexels * 4);
    this.#boxes = new Float32Array(capacity * 6);
  }

  /** Then add() each character, and close(). */
  clear(): void {
    this.count = 0;
    this.box.makeEmpty();
  }

  /** It may change `bounds`. */
  add(character: number, bounds: Box3, shapeWeights: Float32Array): void {
    const { matrices, tints } = this.#inputs;
    const { shapeCount, joints } = this.figure;
    const records = this.#records;
    const slot = this.count++;
    const record = slot * this.instanceTexels * 4;
    for (let row = 0; row < 3; row++) {
      for (let column = 0; column < 4; column++)
        records[record + row * 4 + column] = matrices[character * 16 + column * 4 + row];
      records[record + TINT_TEXEL * 4 + row] = tints[character * 3 + row];
    }
    records[record + TINT_TEXEL * 4 + 3] = character * joints.nodes.length;
    for (let shape = 0; shape < shapeCount; shape++) {
      records[record + WEIGHTS_TEXEL * 4 + shape] = shapeWeights[character * shapeCount + shape];
    }
    const { min, max } = bounds;
    if (this.isMirrored) {
      mirrorX(records, 1, record, record + 4);
      const left = -max.x;
      max.x = -min.x;
      min.x = left;
    }
    this.#characters[slot] = character;
    min.toArray(this.#boxes, slot * 6);
    max.toArray(this.#boxes, slot * 6 + 3);
    this.box.union(bounds);
  }

  close(): void {
    this.box.getBoundingSphere(this.sphere);
    this.#version++;
  }

  /** `toWorld` is the world matrix of the objects that draw the squad. */
  viewOf(camera: Camera, toWorld: Matrix4): Readonly<View> {
    const view = this.#views.get(camera) ?? this.#addView(camera);
    matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).multiply(toWorld);
    if (view.version === this.#version && view.toClipSpace.equals(matrix)) return view;
    view.version = this.#version;
    view.toClipSpace.copy(matrix);
    frustum.setFromProjectionMatrix(matrix, camera.coordinateSystem, camera.reversedDepth);
    // Its own matrices say nothing of what its cameras see.
    const seesAll = "isArrayCamera" in camera;
    const size = this.instanceTexels * 4;
    const records = this.#records;
    const { values } = view.instances;
    let count = 0;
    for (let slot = 0; slot < this.count; slot++) {
      if (!seesAll && !frustum.intersectsBox(this.#boxOf(slot))) continue;
      for (let i = 0; i < size; i++) values[count * size + i] = records[slot * size + i];
      count++;
    }
    view.count = count;
    view.instances.needsUpdate = true;
    return view;
  }

  #addView(camera: Camera): View {
    if (this.#views.size === MOST_VIEWS) {
      const [[oldest, { instances }]] = this.#views;
      this.#views.delete(oldest);
      instances.dispose();
    }
    const instances = Texels.allocate(this.#characters.length * this.instanceTexels);
    const view = { instances, toClipSpace: new Matrix4(), version: -1, count: 0 };
    this.#views.set(camera, view);
    return view;
  }

  #boxOf(slot: number): Box3 {
    box.min.fromArray(this.#boxes, slot * 6);
    box.max.fromArray(this.#boxes, slot * 6 + 3);
    return box;
  }

  /** Each character whose box the ray meets, as it was at the last update(). */
  *along(ray: Ray): Generator<{ character: number; matrix: Matrix4; weights: Float32Array }> {
    const size = this.instanceTexels * 4;
    for (let slot = 0; slot < this.count; slot++) {
      if (!ray.intersectsBox(this.#boxOf(slot))) continue;
      const record = this.#records.subarray(slot * size, (slot + 1) * size);
      const rows = [...record.subarray(0, TINT_TEXEL * 4), 0, 0, 0, 1];
      const weights = record.subarray(WEIGHTS_TEXEL * 4);
      yield { character: this.#characters[slot], matrix: new Matrix4().fromArray(rows).transpose(), weights };
    }
  }

  dispose(): void {
    for (const { instances } of this.#views.values()) instances.dispose();
    this.#views.clear();
  }
}
