// Takes the travel out of a clip, so that a host can move the figure itself.
import type { ClipReference, InPlaceClip, InPlaceOptions } from "../api.js";
import { checkFinite, checkType } from "../checks.js";
import type { Model } from "../model.js";
import { findNode } from "../nodes.js";
import { bake } from "../play/bake.js";
import type { RootMotion } from "../play/motion.js";
import type { Clip, Vec3 } from "../types.js";
import { deriveClip, deriveRecord, factsOf } from "./derived.js";
import type { ClipRecord } from "./record.js";
import { nearestTurn, type RootStep, readRootStep } from "./root-step.js";

// A prime number of them, so that they do not all fall on one phase of a cycle.
const PROBES = 17;
// Whole turns are counted by looking this often. Nobody spins half a turn in between.
const TURN_PROBES_PER_SECOND = 30;
// An hour of those. A longer clip gets them further apart.
const MOST_TURN_PROBES = 108000;

/** For each node, whether its vector changes from the first frame's along any axis but `ignoredAxis`. */
function changes(vectors: Float32Array, count: number, width: number, ignoredAxis = -1): Uint8Array {
  // Baked clips wobble by rounding errors on every node.
  const noise = 1e-4 * vectors.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const changed = new Uint8Array(count);
  vectors.forEach((value, i) => {
    if (i % width === ignoredAxis) return;
    if (Math.abs(value - vectors[i % (count * width)]) > noise) changed[Math.floor(i / width) % count] = 1;
  });
  return changed;
}

function probeTimes({ duration }: Clip): number[] {
  return Array.from({ length: PROBES }, (_, i) => (duration * i) / (PROBES - 1));
}

/** How many nodes each one has below it, itself included. */
function subtreeSizes(parents: Int32Array, count: number): Uint32Array {
  const sizes = new Uint32Array(count).fill(1);
  for (let node = count - 1; node >= 0; node--) if (parents[node] >= 0) sizes[parents[node]] += sizes[node];
  return sizes;
}

/** The first of the largest among the chosen nodes, or -1. */
function largest(sizes: Uint32Array, isChosen: (node: number) => unknown): number {
  return sizes.reduce((best, size, node) => (isChosen(node) && (best < 0 || size > sizes[best]) ? node : best), -1);
}

/** Of the nodes whose local position changes, the one with most nodes below it; or -1. */
function findRoot(model: Model, clip: Clip, freeAxis: number): number {
  const channels = ["translations", "worldTranslations", "parents"] as const;
  const { translations, worldTranslations, parents } = bake(model, clip, { times: probeTimes(clip), channels });
  const { count } = model.nodes;
  const moves = changes(translations, count, 3);
  const travels = changes(worldTranslations, count, 3, freeAxis);
  const sizes = subtreeSizes(parents, count);
  const mover = largest(sizes, (node) => moves[node]);
  const traveller = largest(sizes, (node) => moves[node] && travels[node]);
  // A root that only rises leaves the travel to the hips, but not to a foot.
  return traveller >= 0 && 2 * sizes[traveller] > sizes[mover] ? traveller : mover;
}

/** For a clip that turns on the spot: of the nodes whose rotation changes, the one with most below it; or -1. */
function findTurningRoot(model: Model, clip: Clip): number {
  const { rotations, parents } = bake(model, clip, { times: probeTimes(clip), channels: ["rotations", "parents"] });
  const turns = changes(rotations, model.nodeCount, 4);
  return largest(subtreeSizes(parents, model.nodeCount), (node) => turns[node]);
}

export function upOf({ data }: Model): Vec3 {
  const [sign, axis] = data.space === "gltf" ? "+y" : data.file.axes.up;
  return [..."xyz"].map((each) => (each === axis ? Number(`${sign}1`) : 0)) as Vec3;
}

/** The turn at even times from the clip's start to its end, with whole turns counted. */
function followTurn(record: ClipRecord, duration: number): Float64Array {
  const steps = Math.min(Math.max(Math.ceil(duration * TURN_PROBES_PER_SECOND), 1), MOST_TURN_PROBES);
  const turns = new Float64Array(steps + 1);
  const step: RootStep = [0, 0, 0, 0];
  for (let i = 1; i <= steps; i++)
    turns[i] = nearestTurn(readRootStep(record, (duration * i) / steps, step)[3], turns[i - 1]);
  return turns;
}

function holdInPlace(played: ClipRecord, root: RootMotion, duration: number, keepSway: boolean): ClipRecord {
  const hold = (how: RootMotion): ClipRecord =>
    deriveRecord(played.model, { ...played.recipe, root: how }, played.scope.including([root.node]));
  if (!keepSway) return hold(root);
  let turn = 0;
  if (root.takesTurn) {
    const probe = hold(root);
    turn = followTurn(probe, duration).at(-1) ?? 0;
    probe.owner.dispose();
  }
  return hold({ ...root, steady: { duration, turn } });
}

// Apart from inPlace(), so that the closures keep only the record.
function describe(record: ClipRecord, duration: number): Pick<InPlaceClip, "node" | "travel" | "turn"> {
  const { root } = record.recipe;
  let turns: Float64Array | undefined;
  const stepAt = (method: string, seconds: number): RootStep => {
    record.checkAlive(method);
    checkFinite("seconds", seconds);
    return readRootStep(record, seconds, [0, 0, 0, 0]);
  };
  return {
    node: root?.node ?? -1,
    travel: (seconds) => stepAt("travel()", seconds).slice(0, 3) as Vec3,
    turn(seconds) {
      const turn = stepAt("turn()", seconds)[3];
      if (!root?.takesTurn || root.steady) return turn;
      turns ??= followTurn(record, duration);
      const share = Math.max(0, Math.min(seconds / duration || 0, 1));
      return nearestTurn(turn, turns[Math.round(share * (turns.length - 1))]);
    },
  };
}

export function inPlace(model: Model, reference: ClipReference, options: InPlaceOptions): InPlaceClip {
  checkType("options", options, "object");
  const { keepSway = false, turning = false } = options;
  checkType("keepSway", keepSway, "boolean");
  checkType("turning", turning, "boolean");
  const clip = model.findClip(reference);
  const played = model.record(clip);
  if (played.recipe.root) throw new TypeError("clip is already in place");
  const up = upOf(model);
  const takesRise = Boolean(options.vertical);
  const freeAxis = takesRise ? -1 : up.findIndex((share) => share !== 0);
  let node = options.node === undefined ? findRoot(model, clip, freeAxis) : findNode(model.nodes, options.node);
  if (node < 0 && turning) node = findTurningRoot(model, clip);
  const root = { node, up, takesRise, takesTurn: turning, part: played.recipe.part };
  const record =
    node < 0 ? deriveRecord(model, played.recipe, played.scope) : holdInPlace(played, root, clip.duration, keepSway);
  return deriveClip(record, { ...factsOf(clip), ...describe(record, clip.duration) });
}
