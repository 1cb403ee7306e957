// Says why an output that was made as asked holds less than its reader will expect.
import { hasMotion } from "../selection.js";
import { quote, quoteList } from "../terminal.js";
import type { Sampler } from "./sampler.js";

export function* surprises({ scene, settings, rows, takes }: Sampler): Generator<string> {
  const { nodes } = rows;
  const { meshes, switching } = scene.nodes;
  if (settings.vertices && scene.meshes.length === 0) yield "has no mesh, so there are no vertices";
  else if (settings.vertices && !nodes.some((node) => meshes[node] >= 0 || switching[node])) {
    yield "has no mesh on the chosen nodes, so there are no vertices";
  }

  if (settings.local && !rows.skipsDropped) {
    const orphans = rows.names.filter((_, row) => rows.parents[row] < 0 && scene.nodes.parents[nodes[row]] >= 0);
    if (orphans.length > 0) {
      yield `the local transforms of ${quoteList(orphans)} are relative to nodes that were not chosen. With --joints they are relative to the nearest chosen ancestor.`;
    }
  }

  if (settings.times || settings.from !== undefined || settings.to !== undefined) return;
  for (const { clip } of takes) {
    if (!clip || !hasMotion(clip)) continue;
    const [first, last] = clip.keyRange;
    if (clip.duration > 0 && first < clip.duration && last > 0) continue;
    yield `the keys of ${quote(clip.name)} lie outside its declared span. Use --span keys.`;
  }
}
