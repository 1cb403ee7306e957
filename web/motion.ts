// Clips from other files, played on the character that is shown.
import type { BoundClip, Scene } from "rigreel";
import type { Origin } from "./files/read.js";
import { firstMovingClip, type Model } from "./player.js";
import { count } from "./ui/format.js";

/** The share of a clip's moving nodes that have a counterpart. */
function matchedShare({ tracks }: Scene["clips"][number], { unmatched }: BoundClip): number {
  const moved = new Set(tracks.flatMap(({ target }) => (target.kind === "node" ? target.index : [])));
  return moved.size === 0 ? 0 : 1 - unmatched.length / moved.size;
}

/** Whether `motion` was made for a skeleton like the character's. */
export function isMotionFor(character: Scene, motion: Scene): boolean {
  const clip = motion.clips[firstMovingClip(motion)];
  if (!clip || character.format !== "fbx" || motion.format !== "fbx") return false;
  return matchedShare(clip, character.bindClip(clip)) >= 0.5;
}

/** Adds a file's clips to the model and frees the file's scene. Gives what the user should know of it. */
export function addMotion(
  model: Pick<Model, "scene" | "clips" | "motions">,
  { scene, origin }: { scene: Scene; origin: Origin },
): string[] {
  try {
    const { name } = origin.input;
    if (!isMotionFor(model.scene, scene)) return [`${name} has no motion for this skeleton.`];
    const unmatched = new Set<string>();
    for (const clip of scene.clips) {
      const bound = model.scene.bindClip(clip);
      // A file with one take is usually named after it, while the take itself is called "Take 001".
      const stem = name.replace(/\.fbx$/i, "");
      model.clips.push({ clip: bound, label: scene.clips.length === 1 ? stem : `${stem}: ${clip.name}` });
      for (const node of bound.unmatched) unmatched.add(node);
    }
    model.motions.push(origin);
    if (unmatched.size === 0) return [];
    const examples = [...unmatched].slice(0, 3).join(", ") + (unmatched.size > 3 ? ", …" : "");
    return [`${name} also moves ${count(unmatched.size, "node")} that this character lacks (${examples}).`];
  } finally {
    scene.dispose();
  }
}
