import type { Clip, Pose, Scene } from "rigreel";
import { Box3, Matrix4, Sphere } from "three";
import { deforms } from "../deform/deformable.js";
import { reachOf } from "../deform/reach.js";
import { boxOf } from "../nodes/geometry.js";
import { meshToWorld } from "../support/arrays.js";

/** Of a clip: its ends, and enough between them to catch a figure that walks out and back. */
const SAMPLES = 5;

/**
 * A box around all that is drawn, or with `movable` just around that and what is deformed. Unlike pose.bounds() it
 * deforms no mesh, so it may be a little larger.
 */
export function roughBounds(pose: Pose, movable?: Uint8Array): Box3 {
  const { scene, drawn, meshes, worldMatrices } = pose;
  if (!scene.meshes.some(deforms)) return boxOf(pose.bounds());
  const [bounds, box, matrix] = [new Box3(), new Box3(), new Matrix4()];
  for (let node = 0; node < meshes.length; node++) {
    const mesh = drawn[node] && meshes[node] >= 0 ? scene.meshes[meshes[node]] : undefined;
    if (!mesh?.bounds || (movable?.[node] === 0 && !deforms(mesh))) continue;
    const slack = mesh.morphs.length > 0 ? reachOf(mesh).slack(pose.shapeWeights(node)) : 0;
    if (mesh.skin) reachOf(mesh).enclose(box, pose.skinMatrices(node), 0, slack);
    else {
      box.min.fromArray(mesh.bounds.min);
      box.max.fromArray(mesh.bounds.max);
      box.expandByScalar(slack).applyMatrix4(meshToWorld(matrix, worldMatrices, node, scene.nodes.meshTransform(node)));
    }
    if (Number.isFinite(box.min.distanceToSquared(box.max))) bounds.union(box);
  }
  return bounds;
}

/** The space in which a clip plays, which the floor and the shadows must cover. It is measured on first use. */
export class Stage {
  /** Changes with the clip. */
  version = 0;
  readonly #scene: Scene;
  #restBounds: Box3 | undefined;
  #clip: Clip | undefined;
  #sphere: Sphere | undefined;

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  setClip(clip: Clip | undefined): void {
    if (clip === this.#clip) return;
    this.#clip = clip;
    this.#sphere = undefined;
    this.version++;
  }

  get sphere(): Sphere {
    this.#sphere ??= this.#measure();
    return this.#sphere;
  }

  /** Of a pose at rest. It is measured once. */
  boundsAt(rest: Pose): Box3 {
    this.#restBounds ??= roughBounds(rest);
    return this.#restBounds;
  }

  #measure(): Sphere {
    const clip = this.#clip;
    const pose = this.#scene.createPose();
    const box = this.boundsAt(pose).clone();
    for (let step = 0; clip && step < SAMPLES; step++) {
      pose.sample(clip, (clip.duration * step) / (SAMPLES - 1));
      box.union(roughBounds(pose, pose.movable));
    }
    pose.dispose();
    const sphere = box.getBoundingSphere(new Sphere());
    // The margin is for what happens between the samples.
    sphere.radius = sphere.radius > 0 ? sphere.radius * 1.15 : 1;
    return sphere;
  }
}
