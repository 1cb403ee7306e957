// Says why an output that was made as asked holds less than its reader will expect.
import type { Clip } from "rigreel";
import { quote } from "../terminal.js";
import type { Sampler } from "./sampler.js";

const hasMotion = ({ keyRange: [first, last] }: Clip): boolean => last > first;
const seconds = (time: number): number => Number(time.toFixed(6));

export function* surprises({ scene, settings, nodes, takes }: Sampler): Generator<string> {
  const { meshes, switching } = scene.nodes;
  if (settings.vertices && scene.meshes.length === 0) yield "has no mesh, so there are no vertices";
  else if (settings.vertices && !nodes.some((node) => meshes[node] >= 0 || switching[node])) {
    yield "has no mesh on the chosen nodes, so there are no vertices";
  }

  const moving = scene.clips.find(hasMotion);
  if (moving && moving !== scene.clips[0] && settings.clip === undefined && !settings.allClips) {
    yield `its first clip has no motion, but ${quote(moving.name)} has. Use --clip or --all-clips.`;
  }

  if (settings.times || settings.from !== undefined || settings.to !== undefined) return;
  for (const { clip } of takes) {
    if (!clip || !hasMotion(clip)) continue;
    const [first, last] = clip.keyRange;
    if (clip.duration > 0 && first < clip.duration && last > 0) continue;
    const flags = `--from=${seconds(first)} --to=${seconds(last)}`;
    yield `the keys of ${quote(clip.name)} lie outside its declared span. Use ${flags}.`;
  }
}
