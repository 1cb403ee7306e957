// Skinned meshes that are given finished skin matrices, so that no bone objects have to be moved or multiplied.
import {
  Bone,
  Box3,
  DetachedBindMode,
  type Material,
  Matrix4,
  Skeleton,
  SkinnedMesh,
  Sphere,
  type Vector3,
  type Vector4,
} from "three";
import { announceDisposal } from "../support/versions.js";
import type { Deformable } from "./deformable.js";
import { instanceTexels, PLAIN_INSTANCE, type TableMesh, WEIGHTS_TEXEL } from "./instances.js";
import { type Reach, reachOf } from "./reach.js";
import { Texels } from "./texels.js";
import type { VertexTable } from "./vertex-table.js";

const IDENTITY_BONE = new Bone();

export class PosedSkeleton extends Skeleton {
  /** `jointCount` is of the joints that Three.js's own ray casts may read. */
  constructor(matrices: Texels, jointCount: number) {
    super();
    this.boneTexture = matrices;
    this.boneMatrices = matrices.values;
    // They multiply each bone, here the identity, by its inverse, here a view of the skin matrix.
    this.bones = new Array<Bone>(jointCount).fill(IDENTITY_BONE);
    for (let joint = 0; joint < jointCount; joint++) {
      const inverse = new Matrix4();
      inverse.elements = new Float32Array(matrices.values.buffer, joint * 64, 16) as never;
      this.boneInverses.push(inverse);
    }
  }

  override update(): void {}
}

const bounds = new Box3();

export class PosedMesh extends SkinnedMesh {
  /** For the drawing to write, and then to call posed(). */
  readonly matrices: Texels;
  readonly shapeWeights: Float32Array | number[];
  readonly #reach: Reach;
  readonly #sphere = new Sphere();

  constructor({ geometry, mesh, extraJoints }: Deformable, material: Material | Material[], weights?: Float32Array) {
    super(geometry, material);
    const jointCount = extraJoints?.jointCount ?? mesh.skin?.joints.length ?? 1;
    this.#reach = reachOf(mesh);
    this.matrices = Texels.allocate(jointCount * 4);
    this.shapeWeights = weights ?? this.morphTargetInfluences ?? [];
    this.bindMode = DetachedBindMode;
    this.skeleton = new PosedSkeleton(this.matrices, jointCount);
  }

  posed(_reshaped: boolean): void {
    this.matrices.needsUpdate = true;
    this.boundingSphere = null as unknown as Sphere;
    this.boundingBox = null as unknown as Box3;
  }

  override computeBoundingSphere(): void {
    const reach = this.#reach;
    reach.enclose(bounds, this.matrices.values, 0, reach.slack(this.shapeWeights));
    this.boundingSphere = bounds.getBoundingSphere(this.#sphere);
  }

  override dispose(): void {
    this.skeleton.dispose();
    announceDisposal(this);
  }
}

export class PosedTableMesh extends PosedMesh implements TableMesh {
  readonly table: VertexTable;
  readonly instanceTexels: number;
  readonly #instance: Texels;

  constructor(deformable: Deformable, table: VertexTable, material: Material | Material[]) {
    const shapeCount = reachOf(deformable.mesh).shapes.length;
    const instance = Texels.allocate(instanceTexels(shapeCount));
    super(deformable, material, instance.values.subarray(WEIGHTS_TEXEL * 4, WEIGHTS_TEXEL * 4 + shapeCount));
    instance.values.set(PLAIN_INSTANCE);
    this.table = table;
    this.instanceTexels = instanceTexels(shapeCount);
    this.#instance = instance;
  }

  instancesFor(): Texels {
    return this.#instance;
  }

  override posed(reshaped: boolean): void {
    super.posed(reshaped);
    if (reshaped) this.#instance.needsUpdate = true;
  }

  /** For rays. A Vector4 is a hit's normal, for which the four heaviest influences do. */
  override applyBoneTransform<Target extends Vector3 | Vector4>(vertex: number, target: Target): Target {
    if ("isVector4" in target) super.applyBoneTransform(vertex, target as never);
    else this.table.position(vertex, target, this.matrices.values, this.shapeWeights);
    return target;
  }

  override dispose(): void {
    this.#instance.dispose();
    super.dispose();
  }
}
