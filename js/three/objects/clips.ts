// A clip as keyframe tracks, under the names that the plan gives.
import type { Clip, ClipReference, Scene } from "rigreel";
import {
  AnimationClip,
  BooleanKeyframeTrack,
  InterpolateDiscrete,
  InterpolateLinear,
  type KeyframeTrack,
  NumberKeyframeTrack,
  Quaternion,
  QuaternionKeyframeTrack,
  VectorKeyframeTrack,
} from "three";
import { type Curve, checkFitOptions, type FitOptions } from "../../fit/index.js";
import { keyTime } from "../../fit/time.js";
import { changesLook } from "../../fit/timeline.js";
import { fitToObjects, type ObjectCurves, type TransformCurve } from "./hierarchy.js";
import { makePlan, type Plan, targetPlans } from "./plan.js";
import type { AnimationClipOptions } from "./types.js";
import { checkArguments, type Warn, warnerOf, warnOfNames } from "./warnings.js";

const PROPERTIES = { translation: "position", rotation: "quaternion", scale: "scale" };
const modeOf = (interpolation: Curve["interpolation"]) =>
  interpolation === "step" ? InterpolateDiscrete : InterpolateLinear;

function turned(values: Float32Array, turn: Quaternion): Float32Array {
  const [result, key] = [values.slice(), new Quaternion()];
  for (let at = 0; at < values.length; at += 4) key.fromArray(values, at).multiply(turn).toArray(result, at);
  return result;
}

function transformTrack(plan: Plan, { node, isHelper, path, curve }: TransformCurve): KeyframeTrack {
  const { name, turn } = isHelper ? { name: plan.helperName(node), turn: undefined } : plan.nodes[node];
  const Type = path === "rotation" ? QuaternionKeyframeTrack : VectorKeyframeTrack;
  const values = turn && path === "rotation" ? turned(curve.values, turn) : curve.values;
  return new Type(`${name}.${PROPERTIES[path]}`, curve.times, values, modeOf(curve.interpolation));
}

/** A track for each morph target that leaves its rest weight, so that the host keeps the others, such as a blink. */
function morphTracks(scene: Scene, plan: Plan, fitted: ObjectCurves): KeyframeTrack[] {
  if (fitted.morphs.length === 0) return [];
  const curves = new Map(fitted.morphs.map(({ mesh, weights }) => [mesh, weights]));
  const rest = scene.createPose();
  const tracks: KeyframeTrack[] = [];
  for (const [node, { drawings }] of plan.nodes.entries()) {
    for (const { mesh, name, morphTargets } of drawings) {
      const curve = curves.get(mesh);
      if (!curve) continue;
      const { times, values, interpolation } = curve;
      const width = values.length / times.length;
      const restWeights = rest.meshes[node] === mesh ? rest.shapeWeights(node) : new Float32Array(width);
      for (const { name: target, column } of morphTargets) {
        const weights = times.map((_, key) => values[key * width + column]);
        if (weights.every((weight) => weight === restWeights[column])) continue;
        const trackName = `${name}.morphTargetInfluences[${target}]`;
        tracks.push(new NumberKeyframeTrack(trackName, times.slice(), weights, modeOf(interpolation)));
      }
    }
  }
  rest.dispose();
  return tracks;
}

/** From each of these times on, the node draws that mesh, or -1. */
interface Shown {
  readonly times: number[];
  readonly meshes: number[];
  isDrawn: boolean;
  mesh: number;
}

function visibilityTracks(scene: Scene, plan: Plan, clip: Clip, from: number, to: number): KeyframeTrack[] {
  if (scene.clips.includes(clip) && !scene.nodes.switching.includes(1)) return [];
  const [rest, start] = [null, clip].map((each) => scene.bake(each, { times: [from], channels: ["drawn", "meshes"] }));
  const shown = Array.from(start.meshes, (mesh, node): Shown => {
    const isDrawn = start.drawn[node] === 1;
    return { times: [0], meshes: [isDrawn ? mesh : -1], isDrawn, mesh };
  });
  for (const { time, node, type, value } of scene.events(clip, { from, to })) {
    const state = shown[node];
    if (type === "mesh") state.mesh = value as number;
    else if (type === "shown" || type === "hidden") state.isDrawn = type === "shown";
    else continue;
    const at = keyTime(time - from);
    if (at > (state.times.at(-1) as number)) state.times.push(at);
    state.meshes[state.times.length - 1] = state.isDrawn ? state.mesh : -1;
  }
  return plan.nodes.flatMap(({ drawings }, node) =>
    drawings.flatMap(({ name, mesh }) => {
      const atRest = rest.drawn[node] === 1 && rest.meshes[node] === mesh;
      const values = shown[node].meshes.map((drawn) => drawn === mesh);
      if (values.every((value) => value === atRest)) return [];
      return [new BooleanKeyframeTrack(`${name}.visible`, shown[node].times, values)];
    }),
  );
}

/** While the objects are still to be made, `helped` gathers the nodes that this clip needs a helper for. */
export function createClip(
  scene: Scene,
  plan: Plan,
  clip: Clip,
  options: FitOptions,
  warn: Warn,
  helped?: Set<number>,
): AnimationClip {
  const { from = 0, to = Math.max(from, clip.duration) } = options;
  const mayHelp = (node: number) => helped !== undefined || plan.rest.helpers.has(node);
  const fitted = fitToObjects(scene, plan.rest, clip, options, mayHelp);
  for (const { node, isHelper } of fitted.transforms) if (isHelper) helped?.add(node);
  const where = `In the clip ${JSON.stringify(clip.name)}`;
  const namesOf = (nodes: number[]) => nodes.map((node) => scene.nodes.names[node]);
  warnOfNames(warn, "SHEAR_DROPPED", `${where}, an Object3D cannot hold the shear of`, namesOf(fitted.sheared));
  warnOfNames(warn, "TOLERANCE_MISSED", `${where}, these nodes may stray past the tolerance`, namesOf(fitted.inexact));
  const looks = clip.tracks.filter(changesLook).map(({ channel, property }) => `${channel} ${property}`.trim());
  warnOfNames(warn, "ANIMATION_IGNORED", `${where}, materials, lights and cameras keep their rest values of`, looks);
  return new AnimationClip(clip.name, fitted.duration, [
    ...fitted.transforms.map((curve) => transformTrack(plan, curve)),
    ...morphTracks(scene, plan, fitted),
    ...visibilityTracks(scene, plan, clip, from, to),
  ]);
}

/**
 * A clip, bound and retargeted ones included, for the objects that toObject3D() makes of the scene, or for those that
 * fromObject3D() made it from.
 */
export function toAnimationClip(scene: Scene, clip: ClipReference, options: AnimationClipOptions = {}): AnimationClip {
  checkArguments(scene, options);
  const { tolerance, from, to } = options;
  checkFitOptions({ tolerance, from, to });
  const plan = targetPlans.get(scene) ?? makePlan(scene);
  targetPlans.set(scene, plan);
  return createClip(scene, plan, scene.findClip(clip), { tolerance, from, to }, warnerOf(options));
}
