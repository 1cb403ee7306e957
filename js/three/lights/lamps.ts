// Three.js lights that stand for a file's lights. Stock lights fade with one power of the distance, and a file's with
// 1 / (c + l d + q d²). So a lamp is a stock light set to the nearest power, which is what the host's materials see
// under WebGLRenderer, and carries the exact terms for the binding's shaders.
import type { Vec3 } from "rigreel";
import { DirectionalLight, PointLight, type Sphere, SpotLight, Vector4 } from "three";

export const EPSILON = 1e-6;

// WebGLRenderer gives a shader no way to tell its lights apart, so a lamp writes its row of this table into the lowest
// bits of `decay`. One table serves every playback, because each one's lamps shine on the others.
export const FALLOFF_SLOTS = 64;
export const SLOT_STEPS = 2 ** 16;
export const falloffTable = new Float32Array(FALLOFF_SLOTS * 4);
/** Held weakly, so that a playback that is dropped without dispose() gives its slots back too. */
const slotHolders = new Array<WeakRef<object> | undefined>(FALLOFF_SLOTS).fill(undefined);

const SHADOW_SIDES = { point: 512, spot: 1024, directional: 2048 };
/** A perspective shadow camera cannot see a half space or more. */
const WIDEST_SHADOW_HALF_ANGLE = 1.35;

export class PointLamp extends PointLight {
  /** The constant, linear and quadratic terms in the renderer's world, and the cone's exponent. */
  readonly falloff = new Vector4();
}

export class SpotLamp extends SpotLight {
  readonly falloff = new Vector4();
}

const LIGHT_CLASSES = { point: PointLamp, spot: SpotLamp, directional: DirectionalLight };
export type LampType = keyof typeof LIGHT_CLASSES;

/** One light. Its fields are in the scene's units; fit() turns them into the renderer's. */
export class Lamp {
  readonly type: LampType;
  readonly light: PointLamp | SpotLamp | DirectionalLight;
  intensity = 0;
  range = 0;
  readonly attenuation: Vec3 = [1, 0, 0];
  innerAngle = 0;
  outerAngle = 0;
  falloff = 0;
  readonly #slot: number;

  constructor(type: LampType) {
    this.type = type;
    this.light = new LIGHT_CLASSES[type]();
    this.light.shadow.mapSize.setScalar(SHADOW_SIDES[type]);
    if ("target" in this.light) this.light.add(this.light.target);
    this.#slot = type === "directional" ? -1 : slotHolders.findIndex((holder) => !holder?.deref());
    if (this.#slot >= 0) slotHolders[this.#slot] = new WeakRef(this.light);
  }

  /** False when the table is full, so that WebGLRenderer draws it as a stock light. */
  get isExact(): boolean {
    return this.type === "directional" || this.#slot >= 0;
  }

  /** `scale` is the group's size in the renderer's world, and `stage` holds the scene. */
  fit(scale: number, stage: Sphere): void {
    const { light } = this;
    // Three.js divides by π where the formats do not.
    light.intensity = this.intensity * Math.PI;
    if (light instanceof DirectionalLight) {
      const { camera } = light.shadow;
      const radius = stage.radius * scale;
      camera.right = camera.top = radius;
      camera.left = camera.bottom = -radius;
      camera.near = 0;
      camera.far = 4 * radius;
      light.shadow.normalBias = (4 * radius) / SHADOW_SIDES.directional;
    } else {
      const reach = light.position.distanceTo(stage.center) + stage.radius;
      this.#fitFalloff(light, scale, (this.range > 0 ? Math.min(this.range, reach) : reach) / 2);
      light.shadow.camera.far = light.distance || 2 * reach * scale;
      light.shadow.camera.near = light.shadow.camera.far / 500;
      light.shadow.normalBias = light.shadow.camera.far / SHADOW_SIDES[this.type];
      if (light instanceof SpotLamp) this.#fitCone(light);
    }
    light.shadow.camera.updateProjectionMatrix();
  }

  #fitFalloff(light: PointLamp | SpotLamp, scale: number, typicalDistance: number): void {
    const terms = this.attenuation;
    let power = 0;
    for (let other = 1; other < 3; other++) {
      if (terms[other] * typicalDistance ** other > terms[power] * typicalDistance ** power) power = other;
    }
    const leading = terms[power] > 0 ? terms[power] / scale ** power : 1;
    light.intensity /= leading;
    light.distance = Math.max(0, this.range) * scale;
    light.decay = power + (this.#slot + 1) / SLOT_STEPS;
    light.falloff.set(terms[0], terms[1] / scale, terms[2] / scale ** 2, 0).divideScalar(leading);
    light.falloff.w = Math.max(EPSILON, this.falloff);
    if (this.#slot >= 0) light.falloff.toArray(falloffTable, this.#slot * 4);
  }

  #fitCone(light: SpotLamp): void {
    light.angle = Math.max(EPSILON, Math.min(Math.PI, Math.abs(this.outerAngle) / 2));
    light.penumbra = Math.max(0, 1 - Math.abs(this.innerAngle) / 2 / light.angle);
    light.shadow.focus = Math.min(1, WIDEST_SHADOW_HALF_ANGLE / light.angle);
  }

  dispose(): void {
    if (this.#slot >= 0) slotHolders[this.#slot] = undefined;
    this.light.removeFromParent().dispose();
  }
}
