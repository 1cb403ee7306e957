// The viewer's own light: a sky, a sun with soft shadows, and a fill from the camera. No surface is left black, and
// together they just reach a white surface's full brightness, so no tone mapping has to change the file's colours.
import {
  type Box3,
  type Camera,
  DataTexture,
  DirectionalLight,
  EquirectangularReflectionMapping,
  Group,
  HemisphereLight,
  LinearFilter,
  MathUtils,
  Vector3,
} from "three";
import { diagonal } from "./extent.js";

const SUN = new Vector3(-0.45, 1, 0.6).normalize();
const SHADOW_PIXELS = 2048;
const SKY_INTENSITY = 0.49;

/** Metal shows only what it reflects: a sky with four soft lamps over a darker floor. */
function createSurroundings(): DataTexture {
  const [width, height] = [64, 32];
  const pixels = new Uint8Array(width * height * 4).fill(255);
  for (let at = 0; at < width * height; at++) {
    const up = Math.floor(at / width) / height;
    const lamps = 0.8 + 0.2 * Math.cos((at / width) * 8 * Math.PI);
    pixels.fill(255 * MathUtils.lerp(0.35, lamps, MathUtils.smoothstep(up, 0.4, 0.6)), at * 4, at * 4 + 3);
  }
  const texture = new DataTexture(pixels, width, height);
  return Object.assign(texture, {
    mapping: EquirectangularReflectionMapping,
    magFilter: LinearFilter,
    needsUpdate: true,
  });
}

export class Studio extends Group {
  readonly surroundingsIntensity = SKY_INTENSITY * 1.4;
  readonly #surroundings = createSurroundings();
  readonly #sky = new HemisphereLight(0xffffff, 0xb4afa8, Math.PI * SKY_INTENSITY);
  readonly #sun = new DirectionalLight(0xfffaf2, Math.PI * 0.5);
  readonly #fill = new DirectionalLight(0xf4f7ff, Math.PI * 0.25);

  constructor() {
    super();
    this.#sun.shadow.mapSize.setScalar(SHADOW_PIXELS);
    this.add(this.#sky, this.#sun, this.#sun.target, this.#fill);
  }

  /** Gives the environment map, which takes the sky's place when there is metal, and costs too much otherwise. */
  configure(on: boolean, shadows: boolean, metal: boolean): DataTexture | null {
    this.visible = on;
    this.#sun.castShadow = shadows;
    this.#sky.visible = !metal;
    return on && metal ? this.#surroundings : null;
  }

  override dispose(): void {
    this.#sun.dispose();
    this.#surroundings.dispose();
  }

  /** Spends the shadow map on the part of the stage that the camera looks at. */
  aim(camera: Camera, target: Vector3, distance: number, stage: Box3): void {
    camera.getWorldDirection(this.#fill.position).negate();
    const whole = diagonal(stage) * 0.65;
    // In steps, so that shadows do not crawl during a zoom.
    const near = 2 ** (Math.ceil(Math.log2(distance * 2) * 2) / 2);
    const inside = stage.distanceToPoint(target) < whole * 0.1;
    const radius = inside ? Math.min(whole, near) : Math.min(whole * 2, near);
    const centre = radius === whole ? stage.getCenter(new Vector3()) : target.clone();
    const texel = (2 * radius) / SHADOW_PIXELS;
    const { shadow } = this.#sun;
    // Whole texels, so that they do not shimmer during a pan.
    const { quaternion } = shadow.camera;
    centre.applyQuaternion(quaternion.clone().invert()).divideScalar(texel).round().multiplyScalar(texel);
    this.#sun.target.position.copy(centre.applyQuaternion(quaternion));
    this.#sun.position.copy(centre).addScaledVector(SUN, whole * 2);
    Object.assign(shadow.camera, {
      left: -radius,
      right: radius,
      top: radius,
      bottom: -radius,
      near: 0,
      far: whole * 5,
    });
    shadow.camera.updateProjectionMatrix();
    // About two centimetres of blur on a figure, without smearing a whole warehouse.
    shadow.radius = MathUtils.clamp(0.02 / texel, 1.5, 9);
    shadow.normalBias = texel * (1.5 + shadow.radius * 0.8);
    shadow.bias = (-texel * 2) / shadow.camera.far;
  }
}
