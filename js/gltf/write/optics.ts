// Cameras and lights. Both are a child's or a node's attachment, with a few numbers that clips may change.
import type { Node, Property, vec3 } from "@gltf-transform/core";
import { KHRLightsPunctual, KHRNodeVisibility } from "@gltf-transform/extensions";
import { type CameraState, type LightState, lightAttenuation, type Pose, type Vec3 } from "rigreel";
import { decompose, IDENTITY_MATRIX, relativeTo } from "../../common/transform.js";
import { cross, unit } from "../../common/vectors.js";
import { simplifyUnlessAt } from "../../fit/simplify.js";
import { unite } from "../../fit/time.js";
import { largestOf, rowByRow, surveyValues } from "../../fit/values.js";
import type { AnimationWriter } from "./animation.js";
import { clamp01, toLinear } from "./color.js";
import type { Hierarchy } from "./hierarchy.js";
import type { Output } from "./output.js";

/** Of a value's largest size: less than a step of 8-bit colour, and about a pixel of a field of view. */
const RELATIVE_TOLERANCE = 1e-3;
/** glTF wants sizes and angles above 0. */
const LEAST = 1e-6;
/** For a camera that has no near or no far plane: a centimetre, and what a 24-bit depth buffer can still tell apart. */
const USUAL_NEAR = 0.01;
const MOST_DEPTH_RATIO = 1e6;
const VISIBLE = `extensions/${KHRNodeVisibility.EXTENSION_NAME}/visible`;

/** The numbers of a camera or light, under their paths in glTF. */
type Values = Record<string, number[]>;

interface Attachment {
  readonly kind: "camera" | "light";
  readonly index: number;
  readonly node: number;
  readonly holder: Node;
  readonly property: Property;
  read(pose: Pose): Values;
}

function positive(value: number, least = LEAST): number {
  return value > least && value < Infinity ? value : least;
}

function cameraValues(camera: CameraState, projection: CameraState["projection"]): Values {
  const [near, aspect] = [camera.near > 0 ? positive(camera.near) : USUAL_NEAR, positive(camera.aspectRatio)];
  const far = camera.far > near && camera.far < Infinity ? camera.far : near * MOST_DEPTH_RATIO;
  const depths = { [`${projection}/znear`]: [near], [`${projection}/zfar`]: [far] };
  if (projection === "perspective") {
    const angle = Math.min(positive(camera.fieldOfView), Math.PI - 1e-3);
    return { "perspective/yfov": [angle], "perspective/aspectRatio": [aspect], ...depths };
  }
  const half = positive(camera.height / 2);
  return { "orthographic/xmag": [half * aspect], "orthographic/ymag": [half], ...depths };
}

export class Optics {
  readonly #output: Output;
  readonly #rest: Pose;
  readonly #hierarchy: Hierarchy;
  readonly #animates: boolean;
  readonly #attachments: Attachment[] = [];

  constructor(output: Output, rest: Pose, hierarchy: Hierarchy, animates: boolean) {
    this.#output = output;
    this.#rest = rest;
    this.#hierarchy = hierarchy;
    this.#animates = animates;
    for (const [index, camera] of rest.cameras().entries()) this.#addCamera(camera, index);
    const lights = rest.lights();
    const distances = this.#typicalDistances(lights);
    const exposure = this.#exposure(lights, distances);
    for (const [index, light] of lights.entries()) this.#addLight(light, index, distances[index], exposure);
  }

  #nameOf(node: number): string {
    return this.#rest.scene.nodes.names[node] ?? "";
  }

  /** The node itself if it faces the right way and `mayBeNode`, else a new child that does. */
  #holder(kind: string, node: number, position: Vec3, direction: Vec3, up: Vec3 | undefined, mayBeNode: boolean): Node {
    const world = node < 0 ? IDENTITY_MATRIX : this.#rest.worldMatrices.subarray(node * 16, node * 16 + 16);
    const back = direction.map((value) => -value) as Vec3;
    const right = unit(cross(up ?? (Math.abs(back[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0]), back));
    const local = relativeTo(world, [...right, 0, ...cross(back, right), 0, ...back, 0, ...position, 1]);
    const isAlong = (axis: number) =>
      !local || local[axis * 5] > (1 - 1e-6) * Math.hypot(...local.slice(axis * 4, axis * 4 + 3));
    const isInPlace = !local || Math.hypot(...local.slice(12, 15)) < 1e-5;
    // A scale on its node would change what a camera sees in many players.
    const isUnscaled =
      !up ||
      decompose(world)
        .transform.slice(7)
        .every((scale) => Math.abs(scale - 1) < 1e-4);
    if (mayBeNode && node >= 0 && isInPlace && isAlong(2) && (!up || isAlong(1)) && isUnscaled)
      return this.#hierarchy.node(node);
    return this.#hierarchy.addChild(node, `${this.#nameOf(node)} (${kind})`.trim(), local);
  }

  #addCamera({ node, projection, position, direction, up }: CameraState, index: number): void {
    const read = (pose: Pose) => cameraValues(pose.cameras()[index], projection);
    const values = Object.values(read(this.#rest)).flat();
    const camera = this.#output.document.createCamera(this.#nameOf(node)).setType(projection);
    if (projection === "perspective") camera.setYFov(values[0]).setAspectRatio(values[1]);
    else camera.setXMag(values[0]).setYMag(values[1]);
    camera.setZNear(values[2]).setZFar(values[3]);
    const isFree = node >= 0 && !this.#hierarchy.node(node).getCamera();
    const holder = this.#holder("camera", node, position, direction, up, isFree).setCamera(camera);
    this.#attachments.push({ kind: "camera", index, node, holder, property: camera, read });
  }

  /** From each light to the middle of what is drawn, or to a typical part of it if the light stands there. */
  #typicalDistances(lights: readonly LightState[]): number[] {
    const box =
      lights.length > 0 && this.#rest.scene.conventions.lightUnit !== "photometric" ? this.#rest.bounds() : undefined;
    if (!box) return lights.map(() => 1);
    const { min, max } = box;
    const size = Math.hypot(...max.map((value, axis) => value - min[axis]));
    return lights.map(({ position }) =>
      positive(Math.max(size / 4, Math.hypot(...position.map((value, axis) => value - (min[axis] + max[axis]) / 2)))),
    );
  }

  /** Turns intensities into lux or candela. Where the unit is unknown, lights that would burn the scene out are dimmed. */
  #exposure(lights: readonly LightState[], distances: readonly number[]): number {
    const { lightUnit } = this.#rest.scene.conventions;
    if (lightUnit === "photometric") return 1;
    let total = 0;
    for (const [i, light] of lights.entries()) {
      if (light.enabled) total += light.intensity * Math.max(...light.color) * lightAttenuation(light, distances[i]);
    }
    return Math.PI / (lightUnit === "unknown" ? positive(total, 1) : 1);
  }

  #addLight(source: LightState, index: number, distance: number, exposure: number): void {
    const output = this.#output;
    const { node, type, attenuation } = source;
    const name = this.#nameOf(node);
    const fadesOtherwise = type !== "directional" && attenuation[0] + attenuation[1] > 0;
    if (type === "ambient" || fadesOtherwise) output.warnings.add("GLTF_LIGHT_APPROXIMATED", name);
    if (type === "ambient") return;

    const read = (pose: Pose): Values => {
      const now = pose.lights()[index];
      if (now.type !== type) output.warnings.add("GLTF_ANIMATION_DROPPED", name, "a light's type");
      const color = now.color.map(toLinear);
      const brightest = Math.max(1, ...color);
      // It is as bright as the original at the typical distance.
      const share =
        type === "directional" ? 1 : distance ** 2 * lightAttenuation({ ...now, type: "point", range: 0 }, distance);
      const shines = now.enabled && !pose.removed[node];
      const outer = Math.min(positive(Math.abs(now.outerAngle) / 2), Math.PI / 2 - LEAST);
      const inner = Math.min(positive(Math.abs(now.innerAngle) / 2, 0), outer * 0.999);
      return {
        color: color.map((value) => clamp01(value / brightest)),
        // A light that is off at rest is dark too, for players that cannot hide it.
        intensity: [shines ? positive(now.intensity * brightest * share * exposure, 0) : 0],
        ...(type !== "directional" && source.range > 0 && { range: [positive(now.range > 0 ? now.range : 1e6)] }),
        ...(type === "spot" && { "spot/innerConeAngle": [inner], "spot/outerConeAngle": [outer] }),
        [VISIBLE]: [+shines],
      };
    };
    const values = read(this.#rest);
    const light = output.use(KHRLightsPunctual).createLight(name).setType(type);
    light
      .setColor(values.color as vec3)
      .setIntensity(values.intensity[0])
      .setRange(values.range?.[0] ?? null);
    if (type === "spot") {
      light.setInnerConeAngle(values["spot/innerConeAngle"][0]).setOuterConeAngle(values["spot/outerConeAngle"][0]);
    }
    // Hiding a node hides all below it.
    const own = node < 0 ? undefined : this.#hierarchy.node(node);
    const isFree = own?.listChildren().length === 0 && !own.getMesh() && own.listExtensions().length === 0;
    const holder = this.#holder("light", node, source.position, source.direction, undefined, isFree);
    holder.setExtension(KHRLightsPunctual.EXTENSION_NAME, light);
    this.#attachments.push({ kind: "light", index, node, holder, property: light, read });
  }

  /** `pose` is sampled. */
  animate(writer: AnimationWriter, pose: Pose): void {
    const { timeline } = writer;
    const events = timeline.eventsByNode;

    for (const { kind, index, node, holder, property, read } of this.#attachments) {
      const switches = Float64Array.from((kind === "light" && events.get(node)) || [], ({ time }) => time);
      // Exporters key every property, so most of these tracks hold one value, and a glance finds it.
      const changes = switches.length > 0 || timeline.varies(kind, index);
      const times = changes
        ? timeline.range.survey(unite(timeline.keysOf(kind, index), switches))
        : timeline.range.glance();
      const rest = read(this.#rest);
      let stride = 0;
      const fields = Object.entries(rest).map(([path, { length }]) => {
        stride += length;
        return { path, offset: stride - length, width: length };
      });
      const readRows = rowByRow(stride, (time) => Object.values(read(pose.sample(timeline.clip, time))).flat());
      const source = surveyValues(timeline, times, fields, stride, readRows);
      for (const signal of source.signals) signal.tolerance = RELATIVE_TOLERANCE * largestOf(signal);
      source.refine();
      for (const [i, { path }] of fields.entries()) {
        const curve = simplifyUnlessAt(source.signals[i], new Float32Array(rest[path]));
        if (!curve) continue;
        if (!this.#animates) this.#output.warnings.add("GLTF_ANIMATION_DROPPED", this.#nameOf(node), `a ${kind}`);
        else if (path !== VISIBLE) writer.addPointers(property, [path], curve);
        else {
          const visibility =
            holder.getExtension(KHRNodeVisibility.EXTENSION_NAME) ??
            this.#output.use(KHRNodeVisibility).createVisibility();
          holder.setExtension(KHRNodeVisibility.EXTENSION_NAME, visibility);
          writer.addPointers(holder, [path], { ...curve, values: new Uint8Array(curve.values), interpolation: "step" });
        }
      }
    }
  }
}
