import type { Clip, Pose, Scene } from "rigreel";
import { Box3, Sphere } from "three";
import { deforms } from "../deform/deformable.js";
import { reachOf } from "../deform/reach.js";
import { boxOf } from "../nodes/geometry.js";
import { moveBox } from "../support/arrays.js";

/** Of a clip: its ends, and enough between them to catch a figure that walks out and back. */
const SAMPLES = 5;

const box = new Box3();

/**
 * A box around all that is drawn, or with `movable` just around that and what is deformed. Unlike pose.bounds() it
 * deforms no mesh, so it may be a little larger.
 */
export function roughBounds(pose: Pose, movable?: Uint8Array): Box3 {
  const { scene, drawn, meshes, worldMatrices } = pose;
  if (!scene.meshes.some(deforms)) return boxOf(pose.bounds());
  const bounds = new Box3();
  for (let node = 0; node < meshes.length; node++) {
    if (!drawn[node] || meshes[node] < 0) continue;
    const mesh = scene.meshes[meshes[node]];
    if (!mesh.bounds || (movable?.[node] === 0 && !deforms(mesh))) continue;
    const slack = mesh.morphs.length > 0 ? reachOf(mesh).slack(pose.shapeWeights(node)) : 0;
    if (mesh.skin) reachOf(mesh).enclose(box, pose.skinMatrices(node), 0, slack);
    else {
      box.min.fromArray(mesh.bounds.min);
      box.max.fromArray(mesh.bounds.max);
      if (slack > 0) box.expandByScalar(slack);
      const meshTransform = scene.nodes.meshTransform(node);
      if (meshTransform) moveBox(box, meshTransform, 0);
      moveBox(box, worldMatrices, node * 16);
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
  /** By clip, and under the scene for the rest pose. */
  readonly #spheres = new WeakMap<Clip | Scene, Sphere>();
  #restBounds: Box3 | undefined;
  #clip: Clip | undefined;

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  setClip(clip: Clip | undefined): void {
    if (clip === this.#clip) return;
    this.#clip = clip;
    this.version++;
  }

  get sphere(): Sphere {
    const key = this.#clip ?? this.#scene;
    if (!this.#spheres.has(key)) {
      const pose = this.#scene.createPose();
      try {
        Array.from(this.measure(pose, this.#clip));
      } finally {
        pose.dispose();
      }
    }
    return this.#spheres.get(key) as Sphere;
  }

  /** Of a pose at rest. It is measured once. */
  boundsAt(rest: Pose): Box3 {
    this.#restBounds ??= roughBounds(rest);
    return this.#restBounds;
  }

  /** In short steps. `pose` comes at rest, and is left anywhere in the clip. */
  *measure(pose: Pose, clip: Clip | undefined): Generator<void> {
    const bounds = this.boundsAt(pose).clone();
    for (let step = 0; clip && step < SAMPLES; step++) {
      yield;
      pose.sample(clip, (clip.duration * step) / (SAMPLES - 1));
      yield;
      bounds.union(roughBounds(pose, pose.movable));
    }
    const sphere = bounds.getBoundingSphere(new Sphere());
    // The margin is for what happens between the samples.
    sphere.radius = sphere.radius > 0 ? sphere.radius * 1.15 : 1;
    this.#spheres.set(clip ?? this.#scene, sphere);
  }
}
