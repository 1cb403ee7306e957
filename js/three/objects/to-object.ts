import type { Pose, Scene } from "rigreel";
import { Bone, Group, Matrix4, type Object3D, Quaternion } from "three";
import { ROTATION, SCALE } from "../../common/transform.js";
import { checkFitOptions } from "../../fit/index.js";
import { exposureFor } from "../lights/lights.js";
import { Images } from "../materials/images.js";
import { cameraTurn, createCamera } from "./cameras.js";
import { createClip } from "./clips.js";
import { fillEmptyClips, putRootBonesFirst } from "./exportable.js";
import { createLight } from "./lights.js";
import { type MaterialStyle, Materials } from "./materials.js";
import { Meshes } from "./meshes.js";
import { makePlan, type Plan } from "./plan.js";
import type { Object3DOptions } from "./types.js";
import { checkArguments, type Warn, warnerOf, warnOfNames } from "./warnings.js";

export interface ObjectStyle extends MaterialStyle {
  /** Turns the scene's light intensities into Three.js's. */
  readonly brightness?: number;
  /** For a scene that nothing else will use, whose arrays the geometry may take. */
  readonly takesArrays?: boolean;
}

/** Three.js divides by π where a relative intensity does not. */
function brightnessOf(rest: Pose): number {
  const { lightUnit } = rest.scene.conventions;
  if (lightUnit === "photometric") return 1;
  return lightUnit === "relative" ? Math.PI : Math.PI * exposureFor(rest.lights(), rest);
}

/** By node: its lights and cameras, each placed as a child of the node's object would be. */
function createLightsAndCameras(rest: Pose, style: ObjectStyle): Map<number, Object3D[]> {
  const found = new Map<number, Object3D[]>();
  const worldOf = (node: number) => (node < 0 ? new Matrix4() : new Matrix4().fromArray(rest.worldMatrices, node * 16));
  const add = (node: number, object: Object3D) => {
    const placement = node < 0 ? undefined : rest.scene.nodes.meshTransform(node);
    if (placement) object.position.fromArray(placement, 12);
    found.set(node, [...(found.get(node) ?? []), object]);
  };
  for (const state of rest.cameras()) {
    const camera = createCamera(state);
    camera.quaternion.copy(cameraTurn(state, worldOf(state.node)) ?? new Quaternion());
    add(state.node, camera);
  }
  const lights = rest.lights();
  const brightness = style.brightness ?? (lights.length > 0 ? brightnessOf(rest) : 1);
  for (const state of lights) add(state.node, createLight(state, worldOf(state.node), brightness));
  return found;
}

const rotation = new Quaternion();

function place(object: Object3D, transform: ArrayLike<number>): void {
  object.position.fromArray(transform);
  // Each change of an object's quaternion makes Three.js work its Euler angles out anew.
  object.quaternion.copy(rotation.fromArray(transform, ROTATION).normalize());
  object.scale.fromArray(transform, SCALE);
}

/** Gives the group and an object for each node, at rest. `helped` is what the clips need, and `images` must be ready. */
export function createObjects(
  scene: Scene,
  plan: Plan,
  helped: ReadonlySet<number>,
  images: Images,
  style: ObjectStyle,
  warn: Warn,
) {
  const { nodes } = scene;
  const rest = scene.createPose();
  try {
    const meshes = new Meshes(rest, new Materials(scene, images, style), style.takesArrays ?? false);
    const lightsAndCameras = createLightsAndCameras(rest, style);
    const group = new Group();
    const objects: Object3D[] = [];
    for (let node = 0; node < plan.nodes.length; node++) {
      const { name, role, drawings, turn } = plan.nodes[node];
      const shown = drawings.map((drawing) => meshes.create(node, drawing));
      if (lightsAndCameras.has(node)) shown.push(...(lightsAndCameras.get(node) as Object3D[]));
      const object = role === "bone" ? new Bone() : role === "group" ? new Group() : (shown.shift() as Object3D);
      if (shown.length > 0) object.add(...shown);
      object.name = name;
      object.userData.originalName = nodes.names[node];
      place(object, plan.rest.transformOf(node, false));
      if (turn) object.quaternion.multiply(turn);
      let parent = nodes.parents[node] < 0 ? group : objects[nodes.parents[node]];
      if (helped.has(node) || plan.rest.helpers.has(node)) {
        const helper = Object.assign(role === "bone" ? new Bone() : new Group(), { name: plan.helperName(node) });
        place(helper, plan.rest.transformOf(node, true));
        parent.add(helper);
        parent = helper;
      }
      parent.add(object);
      objects.push(object);
    }
    for (const loose of lightsAndCameras.get(-1) ?? []) group.add(loose);
    group.updateMatrixWorld();
    meshes.bindSkins(objects, warn);
    const sheared = [...plan.rest.rig.world.sheared].map((node) => nodes.names[node]);
    warnOfNames(warn, "SHEAR_DROPPED", "At rest, an Object3D cannot hold the shear of", sheared);
    const labelled = nodes.names.filter((_, node) => nodes.texts[node] >= 0);
    warnOfNames(warn, "LABELS_IGNORED", "Three.js has no object for text, so these labels are left out", labelled);
    return { group, objects };
  } finally {
    rest.dispose();
  }
}

/**
 * Ordinary Bones, SkinnedMeshes and `animations`, which need nothing of rigreel afterwards.
 *
 * ```js
 * const model = await toObject3D(scene);
 * new AnimationMixer(model).clipAction(model.animations[0]).play();
 * ```
 */
export async function toObject3D(scene: Scene, options: Object3DOptions = {}): Promise<Group> {
  checkArguments(scene, options);
  const { clips = scene.clips, tolerance, alpha = "auto" } = options;
  checkFitOptions({ tolerance });
  if (!Array.isArray(clips)) throw new TypeError(`clips must be an array, got ${typeof clips}`);
  if (!["auto", "blend", "ignore"].includes(alpha)) {
    throw new RangeError(`alpha must be "auto", "blend" or "ignore", got ${String(alpha)}`);
  }
  const warn = warnerOf(options);
  const plan = makePlan(scene);
  const helped = new Set<number>();
  const animations = clips.map((clip) => createClip(scene, plan, scene.findClip(clip), { tolerance }, warn, helped));
  const images = new Images(scene);
  await images.ready;
  for (const { message } of images.warnings) warn({ code: "IMAGE_UNDECODABLE", message });
  const { group, objects } = createObjects(scene, plan, helped, images, { alpha }, warn);
  for (const [node, object] of objects.entries())
    object.userData = { ...scene.nodes.attributes(node), ...object.userData };
  putRootBonesFirst(group);
  fillEmptyClips(animations, objects[0]);
  group.animations = animations;
  return group;
}
