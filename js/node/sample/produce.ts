// `rigreel sample` for one input.
import { adaptClips, openCharacter } from "../adapt.js";
import type { Piece } from "../batch/files.js";
import type { Job } from "../batch/task.js";
import { motionWarnings, openScene } from "../open.js";
import { selectClips } from "../selection.js";
import type { SampleSettings } from "./command.js";
import { Sampler } from "./sampler.js";
import { surprises } from "./surprises.js";
import { planTake, REST_TAKE } from "./takes.js";

const ENCODERS: Record<SampleSettings["format"], () => Promise<(sampler: Sampler) => Iterable<Piece>>> = {
  csv: async () => (await import("./csv.js")).encodeCsv,
  jsonl: async () => (await import("./jsonl.js")).encodeJsonLines,
  npz: async () => (await import("./npz.js")).encodeNpz,
};

export async function produceSamples(job: Job, settings: SampleSettings): Promise<Iterable<Piece>> {
  const encode = await ENCODERS[settings.format]();
  // Skins tell which nodes are joints, and how the figure stands when it is bound.
  const motionOnly = !settings.vertices && settings.format !== "jsonl" && !settings.skeleton && !settings.onto;
  const source = job.keep(await openScene(job.input, { ...settings.load, motionOnly }));
  job.warn(...motionWarnings(source));
  const clips = selectClips(job, source, settings);
  if (settings.onto !== undefined && clips.length === 0) throw new Error("has no motion");
  const fps = settings.fps ?? source.file.frameRate ?? 30;
  const character = (path: string) => openScene(path, settings.load);
  const scene = settings.onto === undefined ? source : job.keep(await openCharacter(settings.onto, character));
  const own = clips.map(({ clip }) => clip);
  const takes = (scene === source ? own : adaptClips(job, scene, own)).map((clip, i) =>
    planTake(settings.inPlace ? scene.inPlace(clip) : clip, clips[i].label, fps, settings),
  );
  const sampler = new Sampler(job, scene, settings, takes.length > 0 ? takes : [REST_TAKE], fps);
  job.warn(...surprises(sampler));
  return encode(sampler);
}
