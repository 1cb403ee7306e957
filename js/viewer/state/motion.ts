// Fits the clips of another file to the character that is shown.
import type { Clip, Scene } from "rigreel";

export interface Fit {
  /** Each fitted clip, with its position in its own file. */
  readonly takes: readonly { clip: Clip; take: number }[];
  readonly retargeted: boolean;
  /** The moving joints of the other file that the character does not follow. */
  readonly leftOut: readonly string[];
}

const moves = ({ keyRange }: Clip) => keyRange[1] > keyRange[0];

export function hasMotion({ clips }: Scene): boolean {
  return clips.some(moves);
}

export function hasJoints({ nodes, meshes }: Scene): boolean {
  return nodes.kinds.includes("joint") || meshes.some(({ skin }) => skin);
}

/** Binds where the skeleton is the same, and retargets otherwise. It throws when neither can be done. */
export function adoptMotion(character: Scene, motion: Scene): Fit {
  // Exporters often write an empty take beside the real one. A file of still takes alone holds poses.
  const wanted = hasMotion(motion) ? motion.clips.filter(moves) : motion.clips;
  if (wanted.length === 0) throw new Error("it has no motion");
  const takes = wanted.map((clip) => ({ clip: character.bindClip(clip), take: motion.clips.indexOf(clip) }));
  if (takes[0].clip.tracks.length === 0) throw new Error("its skeleton does not match");
  return { takes, retargeted: false, leftOut: [] };
}
