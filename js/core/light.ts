import type { LightState } from "./types.js";

const EPSILON = 1e-6;

/**
 * What a light's colour is multiplied by, `distance` away from it and at an angle from its axis whose cosine is
 * `cosine`: the range, the attenuation and a spot light's cone, as in Direct3D 9.
 */
export function lightAttenuation(
  light: Pick<LightState, "type" | "range" | "attenuation" | "innerAngle" | "outerAngle" | "falloff">,
  distance: number,
  cosine = 1,
): number {
  if (light.type !== "point" && light.type !== "spot") return 1;
  if (light.range > 0 && distance > light.range) return 0;
  const [constant, linear, quadratic] = light.attenuation;
  const factor = 1 / Math.max(EPSILON, constant + (linear + quadratic * distance) * distance);
  if (light.type === "point") return factor;
  const inner = Math.cos(light.innerAngle / 2);
  const outer = Math.cos(light.outerAngle / 2);
  if (cosine < outer) return 0;
  const inside = inner - outer <= EPSILON ? 1 : Math.min(1, (cosine - outer) / (inner - outer));
  return factor * inside ** Math.max(EPSILON, light.falloff);
}
