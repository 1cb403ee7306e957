import type { Clip, Scene } from "rigreel";
import { Sphere } from "three";
import { boxOf } from "../nodes/geometry.js";

const SAMPLES = 5;

/** The space in which a clip plays, which the floor and the shadows must cover. It is measured on first use. */
export class Stage {
  /** Changes with the clip. */
  version = 0;
  readonly #scene: Scene;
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

  #measure(): Sphere {
    const clip = this.#clip;
    const pose = this.#scene.createPose();
    const box = boxOf(pose.bounds());
    for (let step = 0; clip && step < SAMPLES; step++) {
      box.union(boxOf(pose.sample(clip, (clip.duration * step) / (SAMPLES - 1)).bounds()));
    }
    pose.dispose();
    const sphere = box.getBoundingSphere(new Sphere());
    // The margin is for what happens between the samples.
    sphere.radius = sphere.radius > 0 ? sphere.radius * 1.15 : 1;
    return sphere;
  }
}
