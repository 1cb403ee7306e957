// The objects that draw a scene's meshes.
import type { Mesh as FileMesh, Pose, Scene } from "rigreel";
import {
  type Bone,
  type BufferGeometry,
  LineSegments,
  type Material,
  Matrix4,
  Mesh,
  type Object3D,
  Points,
  Skeleton,
  SkinnedMesh,
} from "three";
import { baseMaterials } from "../materials/materials.js";
import { type Traits, traitsOf } from "../nodes/geometry.js";
import { createGeometry } from "./geometry.js";
import type { Materials } from "./materials.js";
import type { Drawing } from "./plan.js";
import { type Warn, warnOfNames } from "./warnings.js";

type Drawable = Object3D & Pick<Mesh, "morphTargetInfluences">;
type DrawableClass = new (geometry: BufferGeometry, material: Material | Material[]) => Drawable;

const CLASSES: Record<FileMesh["topology"], DrawableClass> = { triangles: Mesh, lines: LineSegments, points: Points };

export class Meshes {
  readonly #scene: Scene;
  readonly #rest: Pose;
  readonly #materials: Materials;
  readonly #takesArrays: boolean;
  readonly #traits: Traits[] = [];
  readonly #geometries = new Map<string, BufferGeometry>();
  readonly #skinned: { object: SkinnedMesh; node: number; mesh: number }[] = [];

  constructor(rest: Pose, materials: Materials, takesArrays: boolean) {
    this.#takesArrays = takesArrays;
    this.#scene = rest.scene;
    this.#rest = rest;
    this.#materials = materials;
  }

  create(node: number, drawing: Drawing): Object3D {
    const scene = this.#scene;
    const rest = this.#rest;
    const mesh = scene.meshes[drawing.mesh];
    this.#traits[drawing.mesh] ??= traitsOf(scene, mesh);
    const traits = this.#traits[drawing.mesh];
    const own = scene.nodes.materials(node);
    const baseOf = baseMaterials(scene, node, rest.layers[node], own);
    let slotCount = Math.max(1, own.length);
    for (const { slot } of mesh.parts) slotCount = Math.max(slotCount, slot + 1);
    const materials: Material[] = [];
    let usesVertexAlpha = false;
    for (let slot = 0; slot < slotCount; slot++) {
      const made = this.#materials.get(baseOf(slot), mesh, traits);
      materials.push(made.material);
      usesVertexAlpha ||= made.usesVertexAlpha;
    }
    const geometry = this.#geometry(node, drawing.mesh, usesVertexAlpha);

    const isSkinned = mesh.skin !== undefined && mesh.topology === "triangles";
    const Class: DrawableClass = isSkinned ? SkinnedMesh : CLASSES[mesh.topology];
    const object = new Class(geometry, materials.length > 1 ? materials : materials[0]);
    object.name = drawing.name;
    const isShown = rest.meshes[node] === drawing.mesh;
    object.visible = isShown && rest.drawn[node] === 1;
    if (isShown && drawing.morphTargets.length > 0) {
      const weights = rest.shapeWeights(node);
      object.morphTargetInfluences = drawing.morphTargets.map(({ column }) => weights[column]);
    }
    if (object instanceof SkinnedMesh) this.#skinned.push({ object, node, mesh: drawing.mesh });
    return object;
  }

  #geometry(node: number, index: number, usesVertexAlpha: boolean): BufferGeometry {
    const mesh = this.#scene.meshes[index];
    // A skin's bind matrices hold the mesh transform already.
    const placement = mesh.skin ? undefined : this.#scene.nodes.meshTransform(node);
    const key = `${index} ${usesVertexAlpha} ${placement}`;
    let geometry = this.#geometries.get(key);
    if (!geometry) {
      const traits = this.#traits[index];
      const used: Traits =
        traits.colors === "see-through" && !usesVertexAlpha ? { ...traits, colors: "opaque" } : traits;
      geometry = createGeometry(
        this.#scene,
        mesh,
        used,
        placement && new Matrix4().fromArray(placement),
        this.#takesArrays,
      );
      this.#geometries.set(key, geometry);
    }
    return geometry;
  }

  /** `objects` has one for each node, with its world matrix up to date. */
  bindSkins(objects: readonly Object3D[], warn: Warn): void {
    const { meshes, nodes } = this.#scene;
    const [crowded, dual]: string[][] = [[], []];
    for (const { object, node, mesh } of this.#skinned) {
      const { skin } = meshes[mesh];
      if (!skin) continue;
      // With the mesh's place as its bind matrix, Skeleton.pose() puts the bones where they were bound.
      const bindMatrix = object.matrixWorld.clone();
      const placement = nodes.meshTransform(node);
      if (placement) bindMatrix.multiply(new Matrix4().fromArray(placement));
      if (bindMatrix.determinant() === 0) bindMatrix.identity();
      const toMesh = bindMatrix.clone().invert();
      const bones = Array.from(skin.joints, (joint) => objects[joint < 0 ? node : joint] as Bone);
      const inverses = bones.map((_, i) => new Matrix4().fromArray(skin.inverseBindMatrices, i * 16).multiply(toMesh));
      object.bind(new Skeleton(bones, inverses), bindMatrix);
      // Three.js culls by the bounds of the first pose that it draws, which a character soon walks out of.
      object.frustumCulled = false;
      if (skin.maxInfluences > 4) crowded.push(nodes.names[node]);
      if (skin.dualQuaternionWeights) dual.push(nodes.names[node]);
    }
    warnOfNames(warn, "INFLUENCES_DROPPED", "A SkinnedMesh keeps only the four heaviest joints of a vertex", crowded);
    warnOfNames(warn, "DUAL_QUATERNIONS_IGNORED", "A SkinnedMesh blends linearly, not by dual quaternions", dual);
  }
}
