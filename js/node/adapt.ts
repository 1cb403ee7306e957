// Puts one file's motion on another's figure, for --onto and --add.
import type { Clip, Scene } from "rigreel";
import type { Job } from "./batch/task.js";
import { describeWarning } from "./open.js";
import { counted, describeError, quote } from "./terminal.js";

/** An error names the character, which would otherwise read as a fault of each input. */
export async function openCharacter<T>(path: string, open: (path: string) => Promise<T>): Promise<T> {
  try {
    return await open(path);
  } catch (error) {
    throw new Error(`--onto ${path}: ${describeError(error)}`);
  }
}

/**
 * The clips of one file. Fails where next to nothing would move, since a still figure in a collection is easily missed.
 * The clips mostly share their warnings, so each kind is told once.
 */
export function adaptClips(job: Job, scene: Scene, clips: readonly Clip[], prefix = ""): Clip[] {
  const adapted = clips.map((clip) => scene.adapt(clip));
  const fits = ({ warnings }: (typeof adapted)[number]): boolean =>
    warnings.every(({ code }) => code !== "BIND_FEW_MATCHES");
  if (!adapted.some(fits)) throw new Error(adapted[0].warnings.map(describeWarning).join("; "));
  for (const code of new Set(adapted.flatMap(({ warnings }) => warnings.map((warning) => warning.code)))) {
    const found = adapted.flatMap(({ name, warnings }) =>
      warnings.filter((warning) => warning.code === code).map((warning) => ({ name, warning })),
    );
    const others = found.length > 1 ? `, and likewise in ${counted(found.length - 1, "other clip")}` : "";
    const place = clips.length > 1 ? `in ${quote(found[0].name)}${others}: ` : "";
    job.warn(prefix + place + describeWarning(found[0].warning));
  }
  return adapted;
}
