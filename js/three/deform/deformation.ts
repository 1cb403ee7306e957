// Skins and morphs: on the GPU where that is exact, and through pose.deform() where it is not.
import type { Mesh as FileMesh, MorphShape, Pose, Skin } from "rigreel";
import {
  Bone,
  Box3,
  BufferAttribute,
  type BufferGeometry,
  DetachedBindMode,
  type Material,
  Matrix4,
  type Mesh,
  type Object3D,
  Skeleton,
  SkinnedMesh,
  Sphere,
  Vector3,
} from "three";
import { Solo } from "../nodes/drawing.js";
import { isDirection, setBounds } from "../nodes/geometry.js";
import { includeSphere, MIRROR, mirrorX, refreshCopy } from "../support/arrays.js";

// Three.js keeps a uniform for each morph target, and every vertex of each in a texture.
const MOST_GPU_SHAPES = 128;
const MOST_GPU_SHAPE_VERTICES = 4_000_000;

const IDENTITY: Readonly<Matrix4> = new Matrix4();
const NO_VALUES = new Float32Array();
const matrix = new Matrix4();
const point = new Vector3();

const shapesOf = (mesh: FileMesh): MorphShape[] => mesh.morphs.flatMap(({ shapes }) => shapes);

export function deformsOnGpu(mesh: FileMesh): boolean {
  const shapes = shapesOf(mesh).length;
  if (shapes > MOST_GPU_SHAPES || (shapes * mesh.positions.length) / 3 > MOST_GPU_SHAPE_VERTICES) return false;
  return !mesh.skin || (mesh.skin.maxInfluences <= 4 && !mesh.skin.dualQuaternionWeights);
}

/** What bounds a deformed mesh without visiting its vertices. */
interface Reach {
  /** In mesh space, around the vertices that each joint moves; empty for a joint that moves none. */
  readonly joints: Sphere[];
  /** The joint with the most weight, which decides whether the mesh is mirrored. */
  readonly mainJoint: number;
  /** The longest offset of each shape. */
  readonly shapes: number[];
}

const reaches = new WeakMap<FileMesh, Reach>();

function jointReach({ joints, influences }: Skin, positions: Float32Array): Omit<Reach, "shapes"> {
  const boxes = Array.from(joints, () => new Box3());
  const totals = new Float64Array(joints.length);
  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    point.fromArray(positions, vertex * 3);
    if (!Number.isFinite(point.lengthSq())) continue;
    for (let at = influences.offsets[vertex]; at < influences.offsets[vertex + 1]; at++) {
      boxes[influences.joints[at]].expandByPoint(point);
      totals[influences.joints[at]] += influences.weights[at];
    }
  }
  const mainJoint = totals.reduce((best, total, joint) => (total > totals[best] ? joint : best), 0);
  return { joints: boxes.map((box) => box.getBoundingSphere(new Sphere())), mainJoint };
}

function longestOffset({ positionOffsets }: MorphShape): number {
  let longest = 0;
  for (let at = 0; at < positionOffsets.length; at += 3) {
    longest = Math.max(longest, point.fromArray(positionOffsets, at).length() || 0);
  }
  return longest;
}

function reachOf(mesh: FileMesh): Reach {
  const reach = reaches.get(mesh) ?? {
    ...(mesh.skin ? jointReach(mesh.skin, mesh.positions) : { joints: [], mainJoint: 0 }),
    shapes: shapesOf(mesh).map(longestOffset),
  };
  reaches.set(mesh, reach);
  return reach;
}

/** Gives a mesh's geometry what the GPU needs to deform it. */
export function addDeformers(geometry: BufferGeometry, mesh: FileMesh): BufferGeometry {
  if (mesh.skin) {
    const { joints, weights } = mesh.skin.pack(4);
    geometry.setAttribute("skinIndex", new BufferAttribute(joints, 4));
    geometry.setAttribute("skinWeight", new BufferAttribute(weights, 4));
  }
  const shapes = shapesOf(mesh);
  if (shapes.length === 0) return geometry;
  const spread = (vertices: Uint32Array, offsets: Float32Array = NO_VALUES) => {
    const dense = new Float32Array(mesh.positions.length);
    for (let at = 0; at < offsets.length; at++) dense[vertices[(at / 3) | 0] * 3 + (at % 3)] += offsets[at];
    return new BufferAttribute(dense, 3);
  };
  geometry.morphTargetsRelative = true;
  geometry.morphAttributes.position = shapes.map((shape) => spread(shape.vertices, shape.positionOffsets));
  if (mesh.normals && shapes.some(({ normalOffsets }) => normalOffsets)) {
    geometry.morphAttributes.normal = shapes.map((shape) => spread(shape.vertices, shape.normalOffsets));
  }
  // Rays are tested against the geometry's bounds first.
  const slack = reachOf(mesh).shapes.reduce((sum, length) => sum + length, 0);
  setBounds(geometry, (geometry.boundingBox as Box3).expandByScalar(slack));
  return geometry;
}

/** Copies the pose's shape weights to the object, and gives the farthest that they can move a vertex. */
function morph(object: Mesh, pose: Pose, node: number, { shapes }: Reach): number {
  if (shapes.length === 0) return 0;
  const weights = pose.shapeWeights(node);
  const influences = object.morphTargetInfluences as number[];
  let slack = 0;
  for (let shape = 0; shape < shapes.length; shape++) {
    influences[shape] = weights[shape];
    slack += Math.abs(weights[shape]) * shapes[shape];
  }
  return slack;
}

export interface DeformedParts {
  readonly group: Object3D;
  readonly node: number;
  readonly mesh: FileMesh;
  release(): void;
}

/** A mesh with morphs and no skin, which stays in its node's space. */
export class Morphed extends Solo {
  readonly #node: number;
  readonly #reach: Reach;
  readonly #sphere = new Sphere();
  readonly #restRadius: number;

  constructor({ group, node, mesh, release }: DeformedParts, object: Mesh) {
    super(group, node, object, release);
    this.#node = node;
    this.#reach = reachOf(mesh);
    const { min, max } = mesh.bounds ?? { min: [0, 0, 0], max: [0, 0, 0] };
    this.#restRadius = new Box3().setFromArray([...min, ...max]).getBoundingSphere(this.#sphere).radius;
    // Three.js culls by an object's own sphere when it has one.
    Object.assign(object, { boundingSphere: this.#sphere });
  }

  deform(pose: Pose): void {
    this.#sphere.radius = this.#restRadius + morph(this.object as Mesh, pose, this.#node, this.#reach);
  }
}

/** Holds finished skin matrices, so that no bone objects have to be moved or multiplied. */
class PosedSkeleton extends Skeleton {
  constructor(jointCount: number) {
    const inverses = Array.from({ length: jointCount }, () => new Matrix4());
    super(new Array<Bone>(jointCount).fill(new Bone()), inverses);
    this.computeBoneTexture();
    // Ray casts multiply each bone, here the identity, by its inverse, here a view of the skin matrix.
    for (const [joint, inverse] of inverses.entries()) {
      Object.assign(inverse, { elements: this.boneMatrices?.subarray(joint * 16, joint * 16 + 16) });
    }
  }

  override update(): void {}
}

const bounds = new Box3();
const padded = new Sphere();

export class PosedMesh extends SkinnedMesh {
  /** How far morphs can move a vertex now. */
  slack = 0;
  readonly #joints: readonly Sphere[];
  readonly #sphere = new Sphere();

  constructor(geometry: BufferGeometry, material: Material | Material[], mesh: FileMesh) {
    super(geometry, material);
    this.#joints = reachOf(mesh).joints;
    this.bindMode = DetachedBindMode;
    this.skeleton = new PosedSkeleton(this.#joints.length);
  }

  /** A blend of points lies among them, so the joints' spheres hold every vertex. */
  override computeBoundingSphere(): void {
    bounds.makeEmpty();
    for (let joint = 0; joint < this.#joints.length; joint++) {
      if (padded.copy(this.#joints[joint]).isEmpty()) continue;
      padded.radius += this.slack;
      includeSphere(bounds, padded, this.skeleton.boneMatrices as Float32Array, joint * 16);
    }
    this.boundingSphere = bounds.getBoundingSphere(this.#sphere);
  }

  override dispose(): void {
    this.skeleton.dispose();
    super.dispose();
  }
}

const isMirrored = (matrices: Float32Array, index: number) =>
  matrix.fromArray(matrices, index * 16).determinantAffine() < 0;

export class Skinned extends Solo {
  readonly #node: number;
  readonly #reach: Reach;
  readonly #matrices: Float32Array;

  constructor({ group, node, mesh, release }: DeformedParts, object: PosedMesh) {
    super(group, node, object, release);
    this.#node = node;
    this.#reach = reachOf(mesh);
    this.#matrices = new Float32Array(this.#reach.joints.length * 16);
  }

  /** The skin matrices lead to world space, so the node's own matrix plays no part. */
  override place(): boolean {
    return this.reveal();
  }

  deform(pose: Pose): void {
    const object = this.object as PosedMesh;
    object.slack = morph(object, pose, this.#node, this.#reach);
    object.boundingSphere = null as unknown as Sphere;
    object.boundingBox = null as unknown as Box3;
    if (!refreshCopy(this.#matrices, pose.skinMatrices(this.#node))) return;
    const { boneMatrices, boneTexture } = object.skeleton;
    const mirrored = isMirrored(this.#matrices, this.#reach.mainJoint);
    boneMatrices?.set(this.#matrices);
    if (boneMatrices && mirrored) mirrorX(boneMatrices, 4, 0, this.#matrices.length);
    if (boneTexture) boneTexture.needsUpdate = true;
    this.setMatrix(mirrored ? MIRROR : IDENTITY);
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
