// The clips of one conversion: the scene's own, and those that come from other files.
import { basename, resolve } from "node:path";
import type { Clip, Scene } from "rigreel";
import { adaptClips } from "../adapt.js";
import type { Job } from "../batch/task.js";
import { stemOf } from "../inputs.js";
import { describeWarning, motionWarnings, openScene } from "../open.js";
import { findClip, hasMotion, type LabelledClip, labelClips } from "../selection.js";
import { describeError, quoteList } from "../terminal.js";
import type { ConvertSettings } from "./command.js";

export interface NamedClip extends LabelledClip {
  /** In the output. */
  name: string;
  isAdded: boolean;
}

/** Without empty takes, unless that leaves none: a file of one pose is worth adding too. */
function motionsOf({ clips, defaultClip }: Scene): Clip[] {
  if (!defaultClip) return [];
  // Those before the default clip move nothing, whatever keys they have.
  const moving = clips.slice(clips.indexOf(defaultClip)).filter(hasMotion);
  return moving.length > 0 ? moving : [defaultClip];
}

/** A file's motions on `scene`, named after the file, since exporters give every take the same name. */
async function takeMotions(job: Job, scene: Scene, path: string, settings: ConvertSettings): Promise<[string, Clip][]> {
  const prefix = path === job.input ? "" : `${path}: `;
  let source: Scene | undefined;
  try {
    source = await openScene(path, settings.load);
    job.warn(...motionWarnings(source).map((warning) => prefix + describeWarning(warning)));
    const clips = motionsOf(source);
    if (clips.length === 0) throw new Error("has no motion");
    const stem = stemOf(basename(resolve(path)));
    return adaptClips(job, scene, clips, prefix).map((clip) => [
      clips.length > 1 ? `${stem}|${clip.name}` : stem,
      clip,
    ]);
  } catch (error) {
    throw new Error(prefix + describeError(error));
  } finally {
    source?.dispose();
  }
}

/** Whether the flags change the motion of each clip that they apply to. */
export const editsClips = ({ from, to, inPlace }: ConvertSettings): boolean =>
  from !== undefined || to !== undefined || inPlace;

function edit(scene: Scene, clip: Clip, { from = 0, to = clip.duration, inPlace }: ConvertSettings): Clip {
  const part = from === 0 && to >= clip.duration ? clip : scene.trim(clip, from, Math.min(to, clip.duration));
  return inPlace ? scene.inPlace(part) : part;
}

/** Of clips that differ in length, those that end before --from are left out. */
function editClips(job: Job, scene: Scene, clips: NamedClip[], settings: ConvertSettings): NamedClip[] {
  const { from = 0, add, onto } = settings;
  const addsMotions = add.length > 0 || onto !== undefined;
  const edited = clips.filter(({ clip, isAdded }) => (addsMotions ? isAdded : hasMotion(clip)));
  const short = edited.filter(({ clip }) => clip.duration < from);
  if (short.length > 0) {
    const names = `${short.length > 1 ? "clips" : "clip"} ${quoteList(short.map(({ label }) => label))}`;
    if (short.length === edited.length) {
      const end = short.reduce((latest, { clip }) => Math.max(latest, clip.duration), 0);
      throw new Error(`--from ${from} is after the end of the ${names}, at ${end} s`);
    }
    job.warn(`left out the ${names}, since --from ${from} is after the end`);
  }
  return clips
    .filter((each) => !short.includes(each))
    .map((each) => (edited.includes(each) ? { ...each, clip: edit(scene, each.clip, settings) } : each));
}

/** Where motions are added, they alone are trimmed or held in place. */
export async function gatherClips(job: Job, scene: Scene, settings: ConvertSettings): Promise<NamedClip[]> {
  const sources = settings.onto === undefined ? settings.add : [job.input];
  // A character that serves many motions would repeat its own in every output.
  const own = settings.onto === undefined ? labelClips(scene.clips) : [];
  const all: NamedClip[] = own.map((each) => ({ ...each, name: each.clip.name, isAdded: false }));
  const taken = new Set([...own.map(({ label }) => label), ...scene.clips.map(({ name }) => name)]);
  for (const path of sources) {
    for (const [wanted, clip] of await takeMotions(job, scene, path, settings)) {
      let name = wanted;
      for (let copy = 2; taken.has(name); copy++) name = `${wanted}~${copy}`;
      taken.add(name);
      all.push({ clip, label: name, name, isAdded: true });
    }
  }
  const chosen = settings.clips.length > 0 ? new Set(settings.clips.map((wanted) => findClip(all, wanted))) : all;
  return editsClips(settings) ? editClips(job, scene, [...chosen], settings) : [...chosen];
}
