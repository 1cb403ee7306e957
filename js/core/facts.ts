import type { ImportedScene } from "./load/imported.js";
import type { Clip, SceneFacts } from "./types.js";

export function sceneFacts(data: ImportedScene, clips: readonly Clip[]): SceneFacts {
  const bones = data.humanoid.map(({ bone, node }) => [bone, node]);
  return {
    conventions: data.conventions,
    defaultClip: clips[data.defaultClip],
    isRecording: data.isRecording,
    environmentVaries: data.environmentVaries,
    humanoid: bones.length > 0 ? Object.fromEntries(bones) : undefined,
  };
}
