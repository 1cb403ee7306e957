// The drawings of nodes with skins and morphs.
import type { Mesh as FileMesh, Pose } from "rigreel";
import { type Box3, type BufferGeometry, Matrix4, type Mesh, type Object3D, Sphere, Vector3 } from "three";
import { Solo } from "../nodes/drawing.js";
import { boxOf, isDirection, setBounds } from "../nodes/geometry.js";
import type { PlaybackGroup } from "../nodes/group.js";
import { MIRROR, mirrorX, refreshCopy } from "../support/arrays.js";
import { determinant } from "../support/versions.js";
import type { ExtraJoints } from "./extra-joints.js";
import type { PosedMesh } from "./posed-mesh.js";
import { type Reach, reachOf } from "./reach.js";

const IDENTITY: Readonly<Matrix4> = new Matrix4();
const NO_VALUES = new Float32Array();
const point = new Vector3();

const isMirrored = (matrices: Float32Array, index: number) => determinant(matrices, index * 16) < 0;

/** Follows the weights of a node's shapes. */
class ShapeWeights {
  readonly #node: number;
  /** Whether each morph is one shape that is whole at 1, as nearly all are. Its weight then needs no working out. */
  readonly #isDirect: boolean;
  #pose: Pose | undefined;
  #morphWeights: Float32Array = NO_VALUES;

  constructor(node: number, { morphs }: FileMesh) {
    this.#node = node;
    this.#isDirect = morphs.every(({ shapes }) => shapes.length === 1 && shapes[0].fullWeight === 1);
  }

  /** Writes them to `out`, and says whether that changed it. */
  refresh(pose: Pose, out: Float32Array | number[]): boolean {
    if (this.#isDirect && pose !== this.#pose) {
      this.#pose = pose;
      this.#morphWeights = pose.morphWeights(this.#node);
    }
    const weights = this.#isDirect ? this.#morphWeights : pose.shapeWeights(this.#node);
    let changed = false;
    for (let shape = 0; shape < weights.length; shape++) {
      changed ||= out[shape] !== weights[shape];
      out[shape] = weights[shape];
    }
    return changed;
  }
}

export interface DeformedParts {
  readonly group: PlaybackGroup;
  readonly node: number;
  readonly mesh: FileMesh;
  release(): void;
}

/** A mesh with morphs and no skin, which stays in its node's space. */
export class Morphed extends Solo {
  readonly #weights: ShapeWeights;
  readonly #reach: Reach;
  readonly #sphere = new Sphere();
  readonly #restRadius: number;

  constructor({ group, node, mesh, release }: DeformedParts, object: Mesh) {
    super(group, node, object, release);
    this.#weights = new ShapeWeights(node, mesh);
    this.#reach = reachOf(mesh);
    this.#restRadius = boxOf(mesh.bounds).getBoundingSphere(this.#sphere).radius;
    // Three.js culls by an object's own sphere when it has one.
    Object.assign(object, { boundingSphere: this.#sphere });
  }

  deform(pose: Pose): void {
    const weights = (this.object as Mesh).morphTargetInfluences ?? [];
    if (this.#weights.refresh(pose, weights)) this.#sphere.radius = this.#restRadius + this.#reach.slack(weights);
  }
}

/** A mesh with a skin, or one whose morphs need a vertex table, and which then has its placement for a joint. */
export class Skinned extends Solo {
  readonly #mesh: PosedMesh;
  readonly #node: number;
  readonly #mainJoint: number;
  readonly #weights: ShapeWeights | undefined;
  readonly #extraJoints: ExtraJoints | undefined;
  /** Undefined for a skin, whose matrices lead to world space, so that the node's own plays no part. */
  readonly #placement: Matrix4 | undefined;
  #isMirrored = false;

  constructor({ group, node, mesh, release }: DeformedParts, object: PosedMesh, extraJoints: ExtraJoints | undefined) {
    super(group, node, object, release);
    this.#mesh = object;
    this.#node = node;
    this.#mainJoint = reachOf(mesh).mainJoint;
    if (mesh.morphs.length > 0) this.#weights = new ShapeWeights(node, mesh);
    this.#extraJoints = extraJoints;
    this.#placement = mesh.skin ? undefined : new Matrix4();
  }

  override place(placement: Matrix4): boolean {
    this.#placement?.copy(placement);
    return this.reveal();
  }

  deform(pose: Pose): void {
    const mesh = this.#mesh;
    const matrices = mesh.matrices.values;
    if (this.#placement) this.#placement.toArray(matrices);
    else pose.skinMatrices(this.#node, matrices);
    this.#extraJoints?.blend(matrices);
    const mirrored = isMirrored(matrices, this.#mainJoint);
    if (mirrored) mirrorX(matrices, 4);
    if (mirrored !== this.#isMirrored) this.setMatrix(mirrored ? MIRROR : IDENTITY);
    this.#isMirrored = mirrored;
    mesh.posed(this.#weights?.refresh(pose, mesh.shapeWeights) ?? false);
  }
}

/** Draws what pose.deform() gives, from a geometry of its own. */
export class CpuDeformed extends Solo {
  readonly #node: number;
  readonly #mesh: FileMesh;
  readonly #geometry: BufferGeometry;
  readonly #matrices: Float32Array;
  readonly #weights: Float32Array;
  readonly #placement = new Matrix4();
  #stale = true;

  constructor({ group, node, mesh, release }: DeformedParts, object: Object3D, geometry: BufferGeometry) {
    super(group, node, object, release);
    this.#node = node;
    this.#mesh = mesh;
    this.#geometry = geometry;
    this.#matrices = new Float32Array((mesh.skin?.joints.length ?? 0) * 16);
    this.#weights = new Float32Array(mesh.morphs.length);
    for (const name of ["position", "normal", "tangent"]) {
      if (geometry.hasAttribute(name)) geometry.setAttribute(name, geometry.getAttribute(name).clone());
    }
  }

  override place(placement: Matrix4): boolean {
    this.#placement.copy(placement);
    this.#stale = true;
    return this.reveal();
  }

  deform(pose: Pose): void {
    const { skin, morphs } = this.#mesh;
    const moved = skin !== undefined && refreshCopy(this.#matrices, pose.skinMatrices(this.#node));
    const morphed = morphs.length > 0 && refreshCopy(this.#weights, pose.morphWeights(this.#node));
    if (!moved && !morphed && !this.#stale) return;
    this.#stale = false;
    const mirrored = skin
      ? isMirrored(this.#matrices, reachOf(this.#mesh).mainJoint)
      : this.#placement.determinant() < 0;
    const { positions, normals, tangents } = pose.deform(this.#node);
    const drawn = this.#write("position", positions, mirrored) as Float32Array;
    const drawnNormals = this.#write("normal", normals, mirrored) ?? NO_VALUES;
    this.#write("tangent", tangents, mirrored);
    for (let at = 0; at < drawnNormals.length; at += 3)
      if (!isDirection(drawnNormals, at)) drawnNormals.fill(1, at, at + 3);

    const box = (this.#geometry.boundingBox as Box3).makeEmpty();
    for (let at = 0; at < drawn.length; at += 3) {
      if (Number.isFinite(drawn[at] + drawn[at + 1] + drawn[at + 2])) box.expandByPoint(point.fromArray(drawn, at));
    }
    setBounds(this.#geometry, box);
    this.setMatrix(mirrored ? MIRROR : IDENTITY);
  }

  #write(name: string, values: Float32Array | undefined, mirrored: boolean): Float32Array | undefined {
    const attribute = this.#geometry.getAttribute(name);
    if (!attribute || !values) return undefined;
    const array = attribute.array as Float32Array;
    array.set(values);
    if (mirrored) mirrorX(array, attribute.itemSize);
    attribute.needsUpdate = true;
    return array;
  }
}
