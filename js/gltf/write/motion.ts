// Runs the fitter over the chosen clips.
import type { Clip, Scene } from "rigreel";
import type { Fitter } from "../../fit/fitter.js";
import type { FittedClip } from "../../fit/index.js";
import type { Output } from "./output.js";
import type { Progress } from "./progress.js";

/** Beyond this many seconds 32-bit times are a millisecond apart, in which a walker moves a millimetre. */
const LONGEST_EXACT_DURATION = 8192;

/** Fits each clip, as the part of the progress from `from` to `to`, and warns of what will not be exact. */
export async function fitClips(
  { warnings }: Output,
  { nodes }: Scene,
  fitter: Fitter,
  chosen: readonly { clip: Clip; name: string }[],
  progress: Progress,
  [from, to]: [number, number],
): Promise<FittedClip[]> {
  const clips: FittedClip[] = [];
  const share = (to - from) / chosen.length;
  for (const [index, { name }] of chosen.entries()) {
    const fitted = await progress.run(fitter.fit(index), from + index * share, from + (index + 1) * share);
    if (fitted.duration > LONGEST_EXACT_DURATION)
      warnings.add("GLTF_TOLERANCE_EXCEEDED", name, "a clip; write it in parts");
    for (const node of fitted.inexact) warnings.add("GLTF_TOLERANCE_EXCEEDED", nodes.names[node]);
    clips.push(fitted);
  }
  for (const node of fitter.rig.world.sheared) warnings.add("GLTF_SHEAR_DROPPED", nodes.names[node]);
  return clips;
}
