import type { LightState } from "rigreel";
import {
  AmbientLight,
  Color,
  DirectionalLight,
  type Light,
  type Matrix4,
  PointLight,
  SpotLight,
  SRGBColorSpace,
} from "three";

/** A stock light fades with one power of the distance: here the highest that the file's light has. */
function decayOf([, linear, quadratic]: LightState["attenuation"]): number {
  if (quadratic > 0) return 2;
  return linear > 0 ? 1 : 0;
}

/** `brightness` turns the scene's intensities into Three.js's. */
export function createLight(state: LightState, nodeWorld: Matrix4, brightness: number): Light {
  const { type, range, attenuation, innerAngle, outerAngle } = state;
  const color = new Color().setRGB(...state.color, SRGBColorSpace);
  const decay = decayOf(attenuation);
  // `visible` would hide the node's children too.
  const intensity = state.enabled ? state.intensity * brightness : 0;
  if (type === "ambient") return new AmbientLight(color, intensity);
  const fading = [intensity / (attenuation[decay] || 1), range] as const;
  if (type === "point")
    return Object.assign(new PointLight(color, ...fading, decay), { castShadow: state.castsShadows });
  const penumbra = outerAngle > 0 ? Math.max(0, 1 - innerAngle / outerAngle) : 0;
  const angle = Math.min(outerAngle, Math.PI) / 2;
  const light =
    type === "spot" ? new SpotLight(color, ...fading, angle, penumbra, decay) : new DirectionalLight(color, intensity);
  light.castShadow = state.castsShadows;
  light.position.set(0, 0, 0);
  // As a child, the target turns with the light. GLTFExporter wants it at exactly (0, 0, -1), which rounding restores.
  const aim = light.target.position.fromArray(state.direction).transformDirection(nodeWorld.clone().invert());
  if (aim.clone().round().distanceTo(aim) < 1e-3) aim.round();
  return light.add(light.target);
}
