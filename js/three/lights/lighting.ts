// All that a playback draws beside its nodes' meshes: the file's lights, the default light and the floor.
import type { Clip, Environment, Pose, Scene } from "rigreel";
import type { Object3D } from "three";
import type { Materials } from "../materials/materials.js";
import type { Visibility } from "../nodes/visibility.js";
import type { PlaybackOptions, PlaybackWarning } from "../types.js";
import { Lights } from "./lights.js";
import { Stage } from "./stage.js";
import { DefaultLight, Floor } from "./surroundings.js";

export class Lighting {
  readonly stage: Stage;
  readonly #group: Object3D;
  readonly #scene: Scene;
  readonly #materials: Materials;
  readonly #lights: Lights | undefined;
  readonly #defaultLight: DefaultLight | undefined;
  readonly #allowsFloor: boolean;
  readonly #needsStage: boolean;
  #environment: Environment | undefined;
  #floor: Floor | undefined;

  constructor(
    group: Object3D,
    rest: Pose,
    materials: Materials,
    options: PlaybackOptions,
    warn: (warning: PlaybackWarning) => void,
  ) {
    this.#group = group;
    this.#scene = rest.scene;
    this.#materials = materials;
    this.#allowsFloor = options.floor !== false;
    this.stage = new Stage(rest.scene);
    const { ambient, floorVisible } = rest.environment();
    const { environmentVaries } = rest.scene;
    const hasLights = options.lights !== false && rest.lightValues.length > 0;
    const hasAmbient = options.lights !== false && (environmentVaries || ambient.some((share) => share > 0));
    this.#needsStage = hasLights || (this.#allowsFloor && (floorVisible || environmentVaries));
    if (hasLights || hasAmbient) this.#lights = new Lights(rest, this.stage, warn);
    if (options.defaultLight !== false) this.#defaultLight = new DefaultLight(rest.scene);
    for (const lights of [this.#lights, this.#defaultLight]) if (lights) group.add(lights);
  }

  /** Measures in short steps what the first show() would in one. `pose` comes at rest, and is left anywhere. */
  *survey(pose: Pose, clip: Clip | undefined): Generator<void> {
    if (this.#needsStage) yield* this.stage.measure(pose, clip);
  }

  show(pose: Pose, visibility: Visibility): void {
    let changed = this.#lights?.show(pose, visibility);
    if (!this.#environment || this.#scene.environmentVaries) {
      this.#environment = pose.environment();
      this.#lights?.setAmbient(this.#environment.ambient);
      changed = true;
    }
    const { defaultLighting, floorVisible } = this.#environment;
    if (changed) this.#defaultLight?.show(defaultLighting, this.#lights?.brightness ?? 0);
    if (floorVisible && this.#allowsFloor) {
      this.#floor ??= new Floor(this.#scene, this.#materials.forFloor());
      this.#floor.cover(this.stage);
      if (!this.#floor.parent) this.#group.add(this.#floor);
    } else this.#floor?.removeFromParent();
  }

  dispose(): void {
    this.#lights?.dispose();
    this.#floor?.dispose();
  }
}
