// Fits the clips of another file to the character that is shown.
import { type Clip, RigreelError, type Scene } from "rigreel";

export interface Fit {
  /** Each fitted clip, with its position in its own file. */
  readonly takes: readonly { clip: Clip; take: number }[];
  readonly retargeted: boolean;
  /** The moving joints and morphs of the other file that the character does not follow. */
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
  const fitted = wanted.flatMap((clip) => {
    try {
      return { clip: character.adapt(clip), take: motion.clips.indexOf(clip) };
    } catch (error) {
      // One take may move only a camera, while the others fit.
      if (error instanceof RigreelError && error.code === "NOT_HUMANOID") return [];
      throw error;
    }
  });
  if (fitted.length === 0) {
    throw new Error(
      "its skeleton is not this character's, and only one human figure's motion can be fitted to another",
    );
  }
  // Cameras, markers and other things that merely lie in a motion's file are no loss.
  const { names, kinds } = motion.nodes;
  const bystanders = new Set(names.filter((_, node) => kinds[node] !== "joint"));
  return {
    takes: fitted,
    retargeted: fitted.some(({ clip }) => clip.method === "retargeted"),
    leftOut: fitted.flatMap(({ clip }) => clip.unmatched.filter((name) => !bystanders.has(name))),
  };
}
