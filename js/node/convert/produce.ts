// `rigreel convert` for one input.
import type { Scene } from "rigreel";
import { openCharacter } from "../adapt.js";
import type { Job } from "../batch/task.js";
import { motionWarnings, parseScene, readScene, type SceneFile } from "../open.js";
import { describePassingOver } from "../selection.js";
import { gatherClips, type NamedClip } from "./clips.js";
import type { ConvertSettings } from "./command.js";

export interface Conversion {
  job: Job;
  /** The input, or the character of --onto. */
  file: SceneFile;
  scene: Scene;
  clips: NamedClip[];
  settings: ConvertSettings;
}

async function writeBvh({ job, scene, clips, settings: { fps } }: Conversion): Promise<Uint8Array> {
  const { toBVH } = await import("rigreel/bvh");
  const chosen =
    clips.find(({ isAdded }) => isAdded) ?? clips.find(({ name }) => name === scene.defaultClip?.name) ?? clips[0];
  if (clips.length > 1) job.warn(`${describePassingOver(chosen, clips)} A BVH file holds one: use --clip.`);
  const { text, warnings } = toBVH(scene, { clip: chosen?.clip, fps });
  job.warn(...warnings);
  return Buffer.from(text);
}

export async function produceConversion(job: Job, settings: ConvertSettings): Promise<Uint8Array[]> {
  const needsImages = settings.format !== "bvh" && !settings.motionOnly;
  const open = async (path: string) => {
    const file = await readScene(path, needsImages ? settings.imageFolders : undefined);
    return { file, scene: job.keep(await parseScene(file, settings.load)) };
  };
  const { file, scene } = await (settings.onto === undefined ? open(job.input) : openCharacter(settings.onto, open));
  job.warn(...(needsImages ? scene.warnings : motionWarnings(scene)));
  const clips = await gatherClips(job, scene, settings);
  const write = settings.format === "bvh" ? writeBvh : (await import("./gltf.js")).writeGltf;
  return [await write({ job, file, scene, clips, settings })];
}
