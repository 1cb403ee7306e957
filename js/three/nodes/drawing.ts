// The ways of drawing a node have this much in common.
import type { Pose } from "rigreel";
import type { Intersection, Material, Matrix4, MeshDepthMaterial, Object3D } from "three";
import { handednessOf } from "../support/arrays.js";
import { discard } from "../support/versions.js";
import { makePassive, type PlaybackGroup } from "./group.js";
import { setPicker } from "./picking.js";

export interface Drawing {
  /** Shows it at a matrix from mesh space to world space. False means that this drawing cannot take that matrix. */
  place(matrix: Matrix4): boolean;
  hide(): void;
  /** Gives its object another material. False means that it must be made anew for that. */
  repaint(material: Material | Material[]): boolean;
  /** Present when it must see every pose while it is shown. */
  deform?(pose: Pose): void;
  dispose(): void;
}

/** Decals write no depth, so they must follow the surfaces that they lie on. */
const DECAL_RENDER_ORDER = 1;

/** Readies an object whose matrix the binding writes, and says which node a hit on it or below it belongs to. */
export function adopt<T extends Object3D>(object: T, pick: (hit: Intersection) => number): T {
  makePassive(object);
  setPicker(object, pick);
  return object;
}

/**
 * WebGLRenderer's shared shadow material holds on to the last map that it saw, and would upload it again after its
 * disposal. Only a map that makes holes matters there, and such a material gets a shadow material of its own.
 */
const withholdMap: Object3D["onBeforeShadow"] = (_renderer, _scene, _camera, _shadowCamera, _geometry, material) => {
  if (material.alphaTest > 0) return;
  (material as MeshDepthMaterial).map = (material as MeshDepthMaterial).alphaMap = null;
};

let hasWarned = false;

/** With the wrong kind of material one renderer fails obscurely, and the other quietly leaves the effects out. */
const checkRenderer: Object3D["onBeforeRender"] = (renderer, _scene, _camera, _geometry, material) => {
  if (hasWarned || !("effects" in material) || "backend" in renderer === "isNodeMaterial" in material) return;
  hasWarned = true;
  const name = "backend" in renderer ? "three/webgpu" : "three";
  console.warn(
    `rigreel: to draw with this renderer, give createPlayback() the namespace of "${name}" as its three option`,
  );
};

export function setDrawFlags(object: Object3D, castsShadow: boolean, decal: boolean): void {
  object.castShadow = castsShadow && !decal;
  object.receiveShadow = true;
  object.onBeforeRender = checkRenderer;
  object.onBeforeShadow = withholdMap;
  object.renderOrder = decal ? DECAL_RENDER_ORDER : 0;
}

/** A single material spares Three.js the walk through the geometry's groups. */
export function oneOrMany(materials: Material[]): Material | Material[] {
  return materials.every((material) => material === materials[0]) ? materials[0] : materials;
}

/** A node with an object of its own. Hidden, it leaves the group, because rays and bounds ignore `visible`. */
export class Solo implements Drawing {
  protected readonly object: Object3D;
  readonly #group: PlaybackGroup;
  readonly #release: () => void;
  readonly #cullable: boolean;

  constructor(group: PlaybackGroup, node: number, object: Object3D, release: () => void) {
    this.object = adopt(object, () => node);
    this.#group = group;
    this.#release = release;
    this.#cullable = object.frustumCulled;
  }

  place(matrix: Matrix4): boolean {
    this.setMatrix(matrix);
    // The sphere that Three.js culls by is too small under shear.
    this.object.frustumCulled = this.#cullable && handednessOf(matrix) !== "sheared";
    return this.reveal();
  }

  protected setMatrix(matrix: Readonly<Matrix4>): void {
    this.object.matrix.copy(matrix);
    this.#group.touch(this.object);
  }

  protected reveal(): true {
    if (!this.object.parent) this.#group.add(this.object);
    return true;
  }

  repaint(material: Material | Material[]): boolean {
    // Points under WebGPURenderer are several objects.
    if (!("material" in this.object)) return false;
    this.object.material = material;
    return true;
  }

  hide(): void {
    this.object.removeFromParent();
  }

  dispose(): void {
    discard(this.object);
    this.#release();
  }
}
