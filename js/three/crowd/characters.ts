// Where each of a crowd's characters is, and which of them each camera sees.
import { Box3, type Camera, Frustum, Matrix4, Sphere } from "three";
import { instanceTexels, TINT_TEXEL, WEIGHTS_TEXEL } from "../deform/instances.js";
import { Texels } from "../deform/texels.js";
import { moveBox } from "../support/arrays.js";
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

const box = new Box3();
const sphere = new Sphere();
const matrix = new Matrix4();
const frustum = new Frustum();

export class Characters {
  readonly matrices: Float32Array;
  readonly tints: Float32Array;
  readonly visible: Uint8Array;
  readonly instanceTexels: number;
  /** Around all that are visible. */
  readonly box = new Box3();
  readonly sphere = new Sphere();
  readonly #figure: Figure;
  /** As of the last update(): the characters that are visible, and for each its instance's texels and its sphere. */
  readonly #shown: Uint32Array;
  readonly #records: Float32Array;
  readonly #spheres: Float32Array;
  #shownCount = 0;
  #version = 0;
  readonly #views = new Map<Camera, View>();

  constructor(figure: Figure, count: number) {
    this.#figure = figure;
    this.matrices = new Float32Array(count * 16).map((_, at) => +((at % 16) % 5 === 0));
    this.tints = new Float32Array(count * 3).fill(1);
    this.visible = new Uint8Array(count).fill(1);
    this.instanceTexels = instanceTexels(figure.shapeCount);
    this.#shown = new Uint32Array(count);
    this.#records = new Float32Array(count * this.instanceTexels * 4);
    this.#spheres = new Float32Array(count * 4);
  }

  update(skinMatrices: Float32Array, shapeWeights: Float32Array): void {
    const { reach, shapeCount, joints } = this.#figure;
    const { matrices, tints, visible } = this;
    const jointCount = joints.nodes.length;
    const records = this.#records;
    let slot = 0;
    this.box.makeEmpty();
    for (let character = 0; character < visible.length; character++) {
      if (visible[character] === 0) continue;
      const record = slot * this.instanceTexels * 4;
      for (let row = 0; row < 3; row++) {
        for (let column = 0; column < 4; column++)
          records[record + row * 4 + column] = matrices[character * 16 + column * 4 + row];
        records[record + TINT_TEXEL * 4 + row] = tints[character * 3 + row];
      }
      records[record + TINT_TEXEL * 4 + 3] = character * jointCount;
      for (let shape = 0; shape < shapeCount; shape++) {
        records[record + WEIGHTS_TEXEL * 4 + shape] = shapeWeights[character * shapeCount + shape];
      }
      reach.enclose(box, skinMatrices, character * jointCount * 16, reach.slack(shapeWeights, character * shapeCount));
      moveBox(box, matrices, character * 16);
      const radius = box.min.distanceTo(box.max) / 2;
      // One character with NaN in its matrix must not take the others' bounds with it.
      if (!Number.isFinite(radius)) continue;
      box.getCenter(sphere.center).toArray(this.#spheres, slot * 4);
      this.#spheres[slot * 4 + 3] = radius;
      this.box.union(box);
      this.#shown[slot++] = character;
    }
    this.#shownCount = slot;
    this.box.getBoundingSphere(this.sphere);
    this.#version++;
  }

  /** `toWorld` is the crowd's own world matrix. */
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
    for (let slot = 0; slot < this.#shownCount; slot++) {
      if (!seesAll && !frustum.intersectsSphere(this.#sphereOf(slot))) continue;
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
    const instances = Texels.allocate(this.visible.length * this.instanceTexels);
    const view = { instances, toClipSpace: new Matrix4(), version: -1, count: 0 };
    this.#views.set(camera, view);
    return view;
  }

  #sphereOf(slot: number): Sphere {
    sphere.center.fromArray(this.#spheres, slot * 4);
    sphere.radius = this.#spheres[slot * 4 + 3];
    return sphere;
  }

  /** Each drawn character whose sphere passes the test, as it was at the last update(). */
  *near(test: (sphere: Sphere) => boolean): Generator<{ character: number; matrix: Matrix4; weights: Float32Array }> {
    const size = this.instanceTexels * 4;
    for (let slot = 0; slot < this.#shownCount; slot++) {
      if (!test(this.#sphereOf(slot))) continue;
      const record = this.#records.subarray(slot * size, (slot + 1) * size);
      const rows = [...record.subarray(0, TINT_TEXEL * 4), 0, 0, 0, 1];
      const weights = record.subarray(WEIGHTS_TEXEL * 4);
      yield { character: this.#shown[slot], matrix: new Matrix4().fromArray(rows).transpose(), weights };
    }
  }

  dispose(): void {
    for (const { instances } of this.#views.values()) instances.dispose();
    this.#views.clear();
  }
}
