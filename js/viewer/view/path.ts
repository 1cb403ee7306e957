// Where a node goes during a clip.
import { MathUtils } from "three";
import type { Player, Range } from "../state/player.js";

/** Each sample poses the whole scene. This many posed nodes take about a third of a second. */
const NODE_BUDGET = 2e7;
const FEWEST_SAMPLES = 200;
/** More points than this cannot be told apart on a screen, and all are projected for each picture. */
const MOST_SAMPLES = 4000;

/** One unbroken stretch, with three numbers for each time. */
export interface Stretch {
  times: Float64Array;
  positions: Float32Array;
}

/** The spans in which the selected node is shown. A load of a long recording may be there for only a few seconds. */
function staysOf({ events, span: [from, to] }: Player): Range[] {
  const switches = events.filter(({ type }) => type === "shown" || type === "hidden");
  const stays: [number, number][] = switches[0]?.type === "shown" ? [] : [[from, to]];
  for (const { type, time } of switches) {
    if (type === "shown") stays.push([Math.max(from, time), to]);
    else stays[stays.length - 1][1] = Math.min(to, time);
  }
  return stays.filter(([first, last]) => last > first);
}

/** The selected node's path over what plays. */
export function tracePath(player: Player): Stretch[] {
  const { model, clip, selected, frameRate } = player;
  if (!model || !clip || selected < 0) return [];
  const stays = staysOf(player);
  const seconds = stays.reduce((sum, [from, to]) => sum + to - from, 0);
  const affordable = MathUtils.clamp(NODE_BUDGET / model.scene.nodes.count, FEWEST_SAMPLES, MOST_SAMPLES);
  // Two samples to a frame round off the corners of a fast swing.
  const rate = Math.min(frameRate * 2, affordable / seconds);
  return stays.map(([from, to]) => {
    const steps = Math.ceil((to - from) * rate);
    // It stops just short, since at the time of "hidden" the node may be somewhere else already.
    const times = Float64Array.from({ length: steps + 1 }, (_, step) => from + ((to - from) * step * 0.999999) / steps);
    const baked = model.scene.bake(clip.clip, { times, nodes: [selected], channels: ["worldTranslations"] });
    return { times, positions: baked.worldTranslations };
  });
}
