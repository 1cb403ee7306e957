// `rigreel sample` for one input.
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
  const fps = settings.fps ?? source.file.frameRate ?? 30;
  const scene = source;
  const takes = clips.map(({ clip, label }) => {
    return planTake(settings.inPlace ? scene.inPlace(clip) : clip, label, fps, settings);
  });
  const sampler = new Sampler(job, scene, settings, takes.length > 0 ? takes : [REST_TAKE], fps);
  job.warn(...surprises(sampler));
  return encode(sampler);
}
