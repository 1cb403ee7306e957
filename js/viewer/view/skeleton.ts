// Bones and joints, drawn over the picture.
import {
  type BufferGeometry,
  type Camera,
  type Color,
  Float32BufferAttribute,
  Group,
  InstancedMesh,
  Line3,
  Matrix4,
  MeshBasicMaterial,
  OctahedronGeometry,
  Quaternion,
  type Vector2,
  Vector3,
} from "three";
import type { Model } from "../state/model.js";
import { diagonal, isPresent, positionOf, positionsBox, skeletonNodes } from "./extent.js";

const ALONG = new Vector3(0, 1, 0);
const JOINT_PICK_PIXELS = 10;
/** Narrower, so that the mesh beside a bone can still be picked. */
const BONE_PICK_PIXELS = 7;

const [head, tail, scale] = [new Vector3(), new Vector3(), new Vector3()];
const turn = new Quaternion();
const matrix = new Matrix4();

/** Each face has its own shade, so the shape reads under any light or none. */
function faceted(geometry: BufferGeometry): BufferGeometry {
  const shades = [1, 0.62, 0.42, 0.78, 0.55, 0.85, 0.5, 0.7];
  const { count } = geometry.getAttribute("position");
  const colors = Array.from({ length: count * 3 }, (_, at) => shades[Math.floor(at / 9) % shades.length]);
  return geometry.setAttribute("color", new Float32BufferAttribute(colors, 3));
}

/** From the origin to y = 1, widest near its start. */
function boneShape(): BufferGeometry {
  const geometry = new OctahedronGeometry();
  const points = geometry.getAttribute("position");
  for (let at = 0; at < points.count; at++) points.setY(at, [0, 0.15, 1][Math.round(points.getY(at)) + 1]);
  return faceted(geometry);
}

export class Skeleton extends Group {
  /** Set it when the pose changes. A turn of the camera costs nothing here. */
  stale = true;
  readonly #model: Model;
  readonly #nodes: number[];
  readonly #members: Set<number>;
  readonly #material = new MeshBasicMaterial({ vertexColors: true, transparent: true, depthTest: false });
  readonly #bones: InstancedMesh;
  readonly #joints: InstancedMesh;
  readonly #jointRadius: number;

  constructor(model: Model, stageSize: number) {
    super();
    this.#model = model;
    this.#nodes = skeletonNodes(model.scene);
    this.#members = new Set(this.#nodes);
    this.#jointRadius = (diagonal(positionsBox(model.playback.pose, this.#nodes)) || stageSize * 2) * 0.007;
    [this.#bones, this.#joints] = [boneShape(), faceted(new OctahedronGeometry(1))].map((geometry) => {
      const mesh = new InstancedMesh(geometry, this.#material, Math.max(1, this.#nodes.length));
      this.add(Object.assign(mesh, { frustumCulled: false, renderOrder: 10 }));
      return mesh;
    });
  }

  update(color: Color): void {
    const { pose } = this.#model.playback;
    this.#material.color.copy(color);
    if (!this.stale) return;
    this.stale = false;
    let [bones, joints] = [0, 0];
    for (const node of this.#nodes) {
      if (!isPresent(this.#model, node)) continue;
      positionOf(pose, node, tail);
      this.#joints.setMatrixAt(joints++, matrix.compose(tail, turn.identity(), scale.setScalar(this.#jointRadius)));
      if (!this.#members.has(pose.parents[node])) continue;
      const length = tail.sub(positionOf(pose, pose.parents[node], head)).length();
      if (!(length > 0)) continue;
      const width = Math.min(length * 0.11, this.#jointRadius * 2.2);
      turn.setFromUnitVectors(ALONG, tail.divideScalar(length));
      this.#bones.setMatrixAt(bones++, matrix.compose(head, turn, scale.set(width, length, width)));
    }
    this.#bones.count = bones;
    this.#joints.count = joints;
    this.#bones.instanceMatrix.needsUpdate = this.#joints.instanceMatrix.needsUpdate = true;
  }

  /**
   * The joint nearest to a point of the picture, given from -1 to 1. Failing that, the joint that the nearest bone
   * hangs from, which is the one that turns it. -1 when neither is near.
   */
  pick(camera: Camera, at: Vector2, pixels: Vector2): number {
    const { pose } = this.#model.playback;
    // In pixels from the pointer.
    const places = new Map<number, Vector3>();
    for (const node of this.#nodes) {
      const { x, y, z } = positionOf(pose, node, head).project(camera);
      const place = new Vector3((x - at.x) * pixels.x, (y - at.y) * pixels.y, 0).divideScalar(2);
      if (Math.abs(z) < 1 && isPresent(this.#model, node)) places.set(node, place);
    }
    const joint = { node: -1, distance: JOINT_PICK_PIXELS };
    const bone = { node: -1, distance: BONE_PICK_PIXELS };
    for (const [node, place] of places) {
      if (place.length() < joint.distance) Object.assign(joint, { node, distance: place.length() });
      const start = places.get(pose.parents[node]);
      if (!start) continue;
      const distance = new Line3(start, place).closestPointToPoint(new Vector3(), true, head).length();
      if (distance < bone.distance) Object.assign(bone, { node: pose.parents[node], distance });
    }
    return joint.node >= 0 ? joint.node : bone.node;
  }

  override dispose(): void {
    for (const mesh of [this.#bones, this.#joints]) {
      mesh.geometry.dispose();
      mesh.dispose();
    }
    this.#material.dispose();
    this.removeFromParent();
  }
}
