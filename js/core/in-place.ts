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

/** Of the nodes whose local position changes, the one with most nodes below it; or -1. */
function findRoot(model: Model, clip: Clip): number {
  const times = Array.from({ length: PROBES }, (_, i) => (clip.duration * i) / (PROBES - 1));
  const { translations, parents } = bake(model, clip, { times, channels: ["translations", "parents"] });
  const { count } = model.nodes;
  // Baked clips wobble by rounding errors on every node.
  const noise = 1e-4 * translations.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const moves = new Uint8Array(count);
  translations.forEach((value, i) => {
    if (Math.abs(value - translations[i % (count * 3)]) > noise) moves[Math.floor(i / 3) % count] = 1;
  });
  const sizes = new Uint32Array(count).fill(1);
  let root = -1;
  for (let node = count - 1; node >= 0; node--) {
    if (parents[node] >= 0) sizes[parents[node]] += sizes[node];
    if (moves[node] && (root < 0 || sizes[node] >= sizes[root])) root = node;
  }
  return root;
}

export function inPlace(model: Model, reference: ClipReference, options: InPlaceOptions): InPlaceClip {
  checkType("options", options, "object");
  const clip = model.findClip(reference);
  const { recipe: played } = model.record(clip);
  if (played.hold) throw new TypeError("clip is already in place");
  const node = options.node === undefined ? findRoot(model, clip) : findNode(model.nodes, options.node);
  const up = model.data.space === "gltf" ? 1 : "xyz".indexOf(model.data.file.axes.up[1]);
  const recipe = node < 0 ? played : { ...played, hold: { node, freeAxis: options.vertical ? -1 : up } };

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
