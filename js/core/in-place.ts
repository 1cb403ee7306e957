// Takes the travel out of a clip, so that a host can move the figure itself.
import type { ClipReference, InPlaceClip, InPlaceOptions } from "./api.js";
import { bake } from "./bake.js";
import { checkFinite, checkType } from "./checks.js";
import { Owner } from "./memory.js";
import { clipRecords, type Model } from "./model.js";
import { createMotions } from "./motion.js";
import { findNode } from "./nodes.js";
import { vec3 } from "./states.js";
import { withTracks } from "./tracks.js";
import type { Clip, Vec3 } from "./types.js";

const PROBES = 17;

/** For each node, whether its vector changes from the first frame's along any axis but `ignoredAxis`. */
function changes(vectors: Float32Array, count: number, ignoredAxis = -1): Uint8Array {
  // Baked clips wobble by rounding errors on every node.
  const noise = 1e-4 * vectors.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const changed = new Uint8Array(count);
  vectors.forEach((value, i) => {
    if (i % 3 === ignoredAxis) return;
    if (Math.abs(value - vectors[i % (count * 3)]) > noise) changed[Math.floor(i / 3) % count] = 1;
  });
  return changed;
}

/** Of the nodes whose local position changes, the one with most nodes below it; or -1. */
function findRoot(model: Model, clip: Clip, freeAxis: number): number {
  const times = Array.from({ length: PROBES }, (_, i) => (clip.duration * i) / (PROBES - 1));
  const channels = ["translations", "worldTranslations", "parents"] as const;
  const { translations, worldTranslations, parents } = bake(model, clip, { times, channels });
  const { count } = model.nodes;
  const moves = changes(translations, count);
  const travels = changes(worldTranslations, count, freeAxis);
  const sizes = new Uint32Array(count).fill(1);
  let [mover, traveller] = [-1, -1];
  for (let node = count - 1; node >= 0; node--) {
    if (parents[node] >= 0) sizes[parents[node]] += sizes[node];
    if (moves[node] && (mover < 0 || sizes[node] >= sizes[mover])) mover = node;
    if (moves[node] && travels[node] && (traveller < 0 || sizes[node] >= sizes[traveller])) traveller = node;
  }
  // A root that only rises leaves the travel to the hips, but not to a foot.
  return traveller >= 0 && 2 * sizes[traveller] > sizes[mover] ? traveller : mover;
}

export function inPlace(model: Model, reference: ClipReference, options: InPlaceOptions): InPlaceClip {
  checkType("options", options, "object");
  const clip = model.findClip(reference);
  const { recipe: played } = model.record(clip);
  if (played.hold) throw new TypeError("clip is already in place");
  const up = model.data.space === "gltf" ? 1 : "xyz".indexOf(model.data.file.axes.up[1]);
  const freeAxis = options.vertical ? -1 : up;
  const node = options.node === undefined ? findRoot(model, clip, freeAxis) : findNode(model.nodes, options.node);
  const recipe = node < 0 ? played : { ...played, hold: { node, freeAxis } };

  const { name, start, duration, keyRange } = clip;
  const travel = (seconds: number): Vec3 => {
    model.checkAlive("travel()");
    checkFinite("seconds", seconds);
    const { wasm, buffer } = motion.lease.heap;
    return vec3(new Float64Array(buffer, wasm.motionPlay(motion.address, seconds), 3), 0);
  };
  const held = withTracks({ name, start, duration, keyRange, node, travel }, () => clip.tracks);
  // The function may outlive the clip, and the clip holds the function.
  const [motion] = createMotions(model, new Owner(travel, model.owner), [recipe]);
  clipRecords.set(held, { model, recipe, motion });
  return held;
}
