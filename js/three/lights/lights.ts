// Keeps a lamp for each of the file's lights that shines.
import { type LightState, lightAttenuation, type Pose, type Scene, type Vec3 } from "rigreel";
import { AmbientLight, Color, Group, Matrix4, Sphere, SRGBColorSpace, Vector3 } from "three";

import type { Visibility } from "../nodes/visibility.js";
import { refreshCopy, sameMatrix } from "../support/arrays.js";
import { arraysOf, type PoseArrays } from "../support/pose-arrays.js";
import { announceDisposal } from "../support/versions.js";
import type { PlaybackWarning } from "../types.js";
import { Lamp } from "./lamps.js";
import { roughBounds, type Stage } from "./stage.js";

// Every light lengthens every shader, and every shadow takes one of its 16 texture units.
const MOST_LAMPS = 32;
const MOST_SHADOWS = 4;
const TYPES = ["ambient", "point", "spot", "directional"] as const;

interface Entry {
  readonly node: number;
  /** In the node's space. */
  readonly position: Vector3;
  readonly direction: Vector3;
  readonly matrix: Float32Array;
  shines: boolean;
  lamp: Lamp | undefined;
}

const matrix = new Matrix4();
const direction = new Vector3();
const color = new Color();

/** Which way a light points from its node depends on the format and the space, so it is read off a pose. */
function createEntry(light: LightState, pose: Pose): Entry {
  const inverse = new Matrix4().fromArray(pose.worldMatrices, light.node * 16).invert();
  const known = light.node >= 0 && inverse.determinant() !== 0;
  const axis = new Vector3(0, 0, pose.scene.space === "gltf" ? -1 : 1);
  return {
    node: light.node,
    position: known ? new Vector3(...light.position).applyMatrix4(inverse) : new Vector3(),
    direction: known ? new Vector3(...light.direction).transformDirection(inverse) : axis,
    matrix: new Float32Array(16),
    shines: false,
    lamp: undefined,
  };
}

/** What is left of a light, along its axis, at the middle of a scene or at a typical distance if it stands there. */
function shareAt(sphere: Sphere, position: Vector3, light: Parameters<typeof lightAttenuation>[0]): number {
  return lightAttenuation(light, Math.max(position.distanceTo(sphere.center), sphere.radius / 2));
}

/** For intensities in watts, candela or no known unit: lights that would burn the scene out are all turned down. */
export function exposureFor(lights: readonly LightState[], rest: Pose, bounds = roughBounds(rest)): number {
  const sphere = bounds.getBoundingSphere(new Sphere());
  let total = 0;
  for (const light of lights) {
    if (light.enabled)
      total += light.intensity * Math.max(...light.color) * shareAt(sphere, new Vector3(...light.position), light);
  }
  return total > 1 && total < Infinity ? 1 / total : 1;
}

export class Lights extends Group {
  /** About how much of the lamps' light reaches the middle of the scene; 1 shows a surface in its own colour. */
  brightness = 0;
  readonly #exposure: number;
  readonly #layout: Scene["lightLayout"];
  readonly #stage: Stage;
  readonly #warn: (warning: PlaybackWarning) => void;
  readonly #entries: Entry[];
  readonly #values: Float32Array;
  readonly #ambientOfLights = new Color(0);
  readonly #ambientOfEnvironment = new Color(0);
  #ambient: AmbientLight | undefined;
  #arrays: PoseArrays | undefined;
  /** The last pose's `movable`, if that leaves every light's node at rest and the host hid nothing. */
  #stillIn: Uint8Array | undefined;
  #stageVersion = -1;
  #scale = 1;

  constructor(rest: Pose, stage: Stage, warn: (warning: PlaybackWarning) => void) {
    super();
    this.name = "lights";
    this.matrixAutoUpdate = false;
    this.#layout = rest.scene.lightLayout;
    this.#stage = stage;
    this.#warn = warn;
    const lights = rest.lights();
    this.#entries = lights.map((light) => createEntry(light, rest));
    this.#exposure =
      rest.scene.conventions.lightUnit !== "relative" && lights.length > 0
        ? exposureFor(lights, rest, stage.boundsAt(rest))
        : 1;
    this.#values = new Float32Array(rest.lightValues.length);
  }

  /** The environment's ambient light, in sRGB. */
  setAmbient([red, green, blue]: Readonly<Vec3>): void {
    this.#ambientOfEnvironment.setRGB(red, green, blue, SRGBColorSpace);
    this.#sumAmbient();
  }

  #sumAmbient(): void {
    const total = color.addColors(this.#ambientOfEnvironment, this.#ambientOfLights);
    if (!this.#ambient && total.r + total.g + total.b > 0) {
      this.#ambient = new AmbientLight(0, Math.PI);
      this.add(this.#ambient);
    }
    this.#ambient?.color.copy(total);
  }

  /** Says whether anything changed. */
  show(pose: Pose, visibility: Visibility): boolean {
    if (this.#entries.length === 0 || !this.#notice(pose, visibility)) return false;
    this.#arrange();
    this.#sumAmbient();
    return true;
  }

  /** Copies what the lights depend on, and says whether any of it changed. */
  #notice(pose: Pose, visibility: Visibility): boolean {
    const { stride, offsets } = this.#layout;
    this.#arrays = arraysOf(pose, this.#arrays);
    const { lightValues, removed, worldMatrices } = this.#arrays;
    let changed = refreshCopy(this.#values, lightValues) || this.#stageVersion !== this.#stage.version;
    this.#stageVersion = this.#stage.version;
    const { movable } = pose;
    if (!changed && movable && movable === this.#stillIn && !visibility.hidesAny) return false;
    let isStill = !visibility.hidesAny;
    for (let row = 0; row < this.#entries.length; row++) {
      const entry = this.#entries[row];
      const { node } = entry;
      isStill &&= node < 0 || movable?.[node] === 0;
      const present = node < 0 || (removed[node] === 0 && !visibility.hides(pose, node));
      const shines = present && this.#values[row * stride + offsets.enabled] !== 0;
      changed ||= shines !== entry.shines;
      entry.shines = shines;
      if (node < 0) matrix.identity().toArray(entry.matrix);
      else if (!sameMatrix(entry.matrix, 0, worldMatrices, node * 16)) {
        matrix.fromArray(worldMatrices, node * 16).toArray(entry.matrix);
        changed = true;
      }
    }
    this.#stillIn = isStill ? movable : undefined;
    return changed;
  }

  #arrange(): void {
    const { stride, offsets } = this.#layout;
    const values = this.#values;
    let lamps = 0;
    let shadows = 0;
    this.brightness = 0;
    this.matrixWorldNeedsUpdate = true;
    this.#ambientOfLights.setScalar(0);
    for (let row = 0; row < this.#entries.length; row++) {
      const entry = this.#entries[row];
      const at = row * stride;
      const type = TYPES[values[at + offsets.type]] ?? "directional";
      const intensity = entry.shines ? values[at + offsets.intensity] * this.#exposure : 0;
      const rgb = at + offsets.color;
      color.setRGB(values[rgb], values[rgb + 1], values[rgb + 2], SRGBColorSpace);

      // A lamp that goes dark stays where there is room, since any change in their number recompiles every shader.
      const stays = entry.lamp?.type === type && this.#entries.length <= MOST_LAMPS;
      const wanted = type !== "ambient" && (entry.shines ? ++lamps <= MOST_LAMPS : stays);
      if (entry.lamp && (!wanted || entry.lamp.type !== type)) {
        entry.lamp.dispose();
        entry.lamp = undefined;
      }
      if (type === "ambient") this.#ambientOfLights.add(color.multiplyScalar(intensity));
      if (type === "ambient" || !wanted) continue;

      entry.lamp ??= new Lamp(type);
      const { lamp } = entry;
      if (!lamp.light.parent) this.add(lamp.light);
      if (!lamp.isExact) this.#exceed("The playbacks have too many lights together, so some fade as Three.js's own do");
      lamp.light.color.copy(color);
      lamp.light.castShadow = entry.shines && values[at + offsets.castsShadows] !== 0 && ++shadows <= MOST_SHADOWS;
      lamp.intensity = intensity;
      lamp.range = values[at + offsets.range];
      for (let term = 0; term < 3; term++) lamp.attenuation[term] = values[at + offsets.attenuation + term];
      lamp.innerAngle = values[at + offsets.innerAngle];
      lamp.outerAngle = values[at + offsets.outerAngle];
      lamp.falloff = values[at + offsets.falloff];
      this.#aim(entry, lamp);
      const share = shareAt(this.#stage.sphere, lamp.light.position, lamp);
      this.brightness += intensity * Math.max(color.r, color.g, color.b) * share;
    }
    if (lamps > MOST_LAMPS) this.#exceed(`Only the first ${MOST_LAMPS} lights that are on shine`);
    if (shadows > MOST_SHADOWS) this.#exceed(`Only the first ${MOST_SHADOWS} lights that ask for shadows cast them`);
  }

  /** Takes only a place and a direction from the node, so that its scale does not matter. */
  #aim(entry: Entry, lamp: Lamp): void {
    const { light } = lamp;
    const { sphere } = this.#stage;
    matrix.fromArray(entry.matrix);
    direction.copy(entry.direction).transformDirection(matrix);
    if (lamp.type === "directional") light.position.copy(sphere.center).addScaledVector(direction, -2 * sphere.radius);
    else light.position.copy(entry.position).applyMatrix4(matrix);
    if ("target" in light) light.target.position.copy(direction).multiplyScalar(sphere.radius);
    lamp.fit(this.#scale, sphere);
  }

  #exceed(message: string): void {
    this.#warn({ code: "LIGHT_LIMIT_EXCEEDED", message });
  }

  /** Three.js measures ranges in its own world, so they must follow the scale that the host gives the group. */
  override updateMatrixWorld(force?: boolean): void {
    if (!force && !this.matrixWorldNeedsUpdate) return;
    super.updateMatrixWorld(true);
    const scale = this.matrixWorld.getMaxScaleOnAxis();
    if (scale === this.#scale || !(scale > 0)) return;
    this.#scale = scale;
    for (const { lamp } of this.#entries) lamp?.fit(scale, this.#stage.sphere);
  }

  override dispose(): void {
    for (const { lamp } of this.#entries) lamp?.dispose();
    announceDisposal(this);
  }
}
