// Plain copies of the rows of numbers in a pose.
import { rr_light_type_names } from "./generated/shared.js";
import type { ImportedScene } from "./load/imported.js";
import type { ButtonState, CameraState, Environment, LightState, Material, Vec3 } from "./types.js";

export function vec3(values: ArrayLike<number>, start: number): Vec3 {
  return [values[start], values[start + 1], values[start + 2]];
}

/** `base` is the scene's material that the row started from, or -1. */
export function readMaterial(scene: ImportedScene, base: number, values: Float32Array, row: number): Material {
  const at = scene.tables.material.offsets;
  const fixed = scene.materials[base];
  return {
    name: fixed?.name ?? "",
    color: vec3(values, row + at.color),
    opacity: values[row + at.opacity],
    texture: values[row + at.texture],
    normalTexture: values[row + at.normalTexture],
    opacityTexture: values[row + at.opacityTexture],
    emissiveTexture: values[row + at.emissiveTexture],
    roughnessTexture: values[row + at.roughnessTexture],
    metalnessTexture: values[row + at.metalnessTexture],
    streamTexture: values[row + at.streamTexture],
    uvOffset: [values[row + at.uvOffset], values[row + at.uvOffset + 1]],
    uvScale: [values[row + at.uvScale], values[row + at.uvScale + 1]],
    reflectivity: values[row + at.reflectivity],
    luminosity: values[row + at.luminosity],
    normalScale: values[row + at.normalScale],
    normalDepth: values[row + at.normalDepth],
    pointSize: values[row + at.pointSize],
    shading: fixed?.shading ?? "lit",
    roughness: values[row + at.roughness],
    metalness: values[row + at.metalness],
    emissive: vec3(values, row + at.emissive),
    doubleSided: (fixed ?? scene.conventions).doubleSided,
    alphaMode: (fixed ?? scene.conventions).alphaMode,
    alphaCutoff: fixed?.alphaCutoff ?? 0.5,
  };
}

export interface Placement {
  node: number;
  position: Vec3;
  direction: Vec3;
  up: Vec3;
}

export function readLight({ tables }: ImportedScene, values: Float32Array, row: number, place: Placement): LightState {
  const at = tables.light.offsets;
  return {
    node: place.node,
    type: rr_light_type_names[values[row + at.type]] ?? "directional",
    enabled: values[row + at.enabled] !== 0,
    color: vec3(values, row + at.color),
    intensity: values[row + at.intensity],
    range: values[row + at.range],
    attenuation: vec3(values, row + at.attenuation),
    innerAngle: values[row + at.innerAngle],
    outerAngle: values[row + at.outerAngle],
    falloff: values[row + at.falloff],
    castsShadows: values[row + at.castsShadows] !== 0,
    position: place.position,
    direction: place.direction,
  };
}

export function readCamera(
  { tables }: ImportedScene,
  values: Float32Array,
  row: number,
  place: Placement,
): CameraState {
  const at = tables.camera.offsets;
  return {
    ...place,
    projection: values[row + at.orthographic] !== 0 ? "orthographic" : "perspective",
    fieldOfView: values[row + at.fieldOfView],
    height: values[row + at.height],
    aspectRatio: values[row + at.aspectRatio],
    near: values[row + at.near],
    far: values[row + at.far],
  };
}

export function readButtons({ tables, buttons }: ImportedScene, values: Float32Array, start: number): ButtonState[] {
  const { stride, offsets } = tables.button;
  return buttons.map(({ name }, index) => ({
    name,
    visible: values[start + index * stride + offsets.visible] !== 0,
    checked: values[start + index * stride + offsets.checked] !== 0,
  }));
}

export function readEnvironment({ tables }: ImportedScene, values: Float32Array, row: number): Environment {
  const at = tables.environment.offsets;
  return {
    ambient: vec3(values, row + at.ambient),
    defaultLighting: values[row + at.defaultLighting] !== 0,
    floorVisible: values[row + at.floorVisible] !== 0,
    floorTeleport: values[row + at.floorTeleport] !== 0,
  };
}
