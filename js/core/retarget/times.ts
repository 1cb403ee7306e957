import { type Posture, postureOf, type Rig } from "../humanoid/rig.js";
import type { Clip } from "../types.js";

/** The time up to which a clip moves. Exporters declare spans that are far longer or shorter than their keys. */
export function playedSeconds({ duration, keyRange: [, lastKey] }: Clip): number {
  return Math.max(0, lastKey > 2 * duration || (lastKey > 0 && lastKey < duration) ? lastKey : duration);
}

/** From its start to that time. */
export function evenTimes(clip: Clip, count: number): number[] {
  return Array.from({ length: count }, (_, i) => (playedSeconds(clip) * i) / (count - 1 || 1));
}

/** At those times. */
export function posturesOf({ scene, names }: Rig, clip: Clip, count: number): Posture[] {
  const { worldMatrices } = scene.bake(clip, { times: evenTimes(clip, count), channels: ["worldMatrices"] });
  return Array.from({ length: count }, (_, frame) => postureOf(worldMatrices, frame * names.length));
}
