// Matches another scene's nodes and morphs to this scene's by name.
import type { BindOptions, BoundClip } from "../api.js";
import { checkType } from "../checks.js";
import { RR_DRIVES_VISIBLE } from "../generated/shared.js";
import { addressOf, Layout } from "../memory.js";
import type { Model } from "../model.js";
import { createMotions } from "../play/motion.js";
import type { Clip } from "../types.js";
import type { Exports } from "../wasm.js";
import { factsOf, type TransferPlan, transferableRecord, transferClip } from "./derived.js";
import type { ClipRecord } from "./record.js";

const withoutNamespace = (name: string): string => name.slice(name.lastIndexOf(":") + 1);

function group(names: readonly string[], keyOf: (name: string) => string): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  names.forEach((name, index) => {
    const members = groups.get(keyOf(name));
    if (members) members.push(index);
    else groups.set(keyOf(name), [index]);
  });
  return groups;
}

/**
 * For each of `names`, the position of its counterpart in `others` or -1. Equal names pair up in order. The rest match
 * without their namespaces, if that leaves exactly one on each side.
 */
function matchNames(names: readonly string[], others: readonly string[]): Int32Array {
  const matches = new Int32Array(names.length).fill(-1);
  const exact = group(others, String);
  for (const [name, members] of group(names, String)) {
    exact
      .get(name)
      ?.slice(0, members.length)
      .forEach((other, i) => {
        matches[members[i]] = other;
      });
  }
  const loose = group(others, withoutNamespace);
  for (const [name, [member, ...rivals]] of group(names, withoutNamespace)) {
    const candidates = loose.get(name);
    if (matches[member] < 0 && rivals.length === 0 && candidates?.length === 1) matches[member] = candidates[0];
  }
  return matches;
}

/** The nodes and morphs that a clip drives. Morphs are counted over all meshes. */
function drivenBy(model: Model, clip: number): { nodes: Set<number>; morphs: Set<number> } {
  const { wasm } = model.home.heap;
  const scene = addressOf(model.block, model.home);
  const driven = { nodes: new Set<number>(), morphs: new Set<number>() };
  for (let i = 0, count = wasm.clipDrivenCount(scene, clip); i < count; i++) {
    const index = wasm.clipDriven(scene, clip, i);
    if (index >= 0) driven.nodes.add(index);
    else driven.morphs.add(~index);
  }
  return driven;
}

function matchMorphs(model: Model, source: Model, sources: Int32Array, driven: Set<number>): Map<number, number> {
  const pairs = new Map<number, number>();
  const namesOf = (owner: Model, mesh: number): string[] => owner.meshes[mesh]?.morphs.map(({ name }) => name) ?? [];
  sources.forEach((other, node) => {
    if (other < 0 || driven.size === 0) return;
    const [mesh, otherMesh] = [model.restMesh(node), source.restMesh(other)];
    matchNames(namesOf(model, mesh), namesOf(source, otherMesh)).forEach((otherMorph, morph) => {
      const theirs = otherMorph < 0 ? -1 : source.meshFacts[otherMesh].firstMorph + otherMorph;
      if (driven.has(theirs)) pairs.set(model.meshFacts[mesh].firstMorph + morph, theirs);
    });
  });
  return pairs;
}

function attach(wasm: Exports, motion: number, plan: number): void {
  wasm.motionBind(motion, plan);
}

/** Lets C compare the two rest poses, in a motion that lasts no longer than that. */
function planBinding(
  model: Model,
  { model: source, recipe }: ClipRecord,
  sources: Int32Array,
  morphPairs: Int32Array,
): TransferPlan {
  const sizes = model.home.heap.wasm;
  const layout = new Layout();
  const nodesAt = layout.add(sources.byteLength);
  const pairsAt = layout.add(morphPairs.byteLength);
  const scratchAt = layout.add(sizes.linkScratchSize(sources.length, source.nodes.count));
  const planAt = layout.add(sizes.bindingSize(sources.length, morphPairs.length / 2));
  const { block, data } = source;
  const transfer = {
    block,
    poseSize: data.pose.size,
    strings: data.strings,
    plan: new Uint8Array(),
    attach() {},
    sources,
  };
  const [{ lease, address }] = createMotions(model, model.owner, [{ clip: recipe.clip, transfer }], layout);
  try {
    const { wasm, bytes, integers } = lease.heap;
    const base = lease.address;
    integers.set(sources, (base + nodesAt) / 4);
    integers.set(morphPairs, (base + pairsAt) / 4);
    const size = wasm.planBinding(
      address,
      base + nodesAt,
      base + pairsAt,
      morphPairs.length / 2,
      base + scratchAt,
      base + planAt,
    );
    const driven = (what: number): number[] =>
      [...sources.keys()].filter((node) => integers[(base + nodesAt) / 4 + node] & what);
    const plan = bytes.slice(base + planAt, base + planAt + size);
    return { plan, attach, sources, posed: driven(~RR_DRIVES_VISIBLE), switched: driven(RR_DRIVES_VISIBLE) };
  } finally {
    model.owner.release(lease);
  }
}

export function bindClip(model: Model, clip: Clip, options: BindOptions): BoundClip {
  const record = transferableRecord(clip, "bindClip");
  checkType("options", options, "object");
  const { rename = String } = options;
  checkType("rename", rename, "function");
  const source = record.model;

  const otherNames = source.nodes.names.map((name) => rename(name));
  for (const name of otherNames) checkType("what rename() gives", name, "string");
  const sources = matchNames(model.nodes.names, otherNames);
  const matched = new Set(sources);
  const driven = drivenBy(source, record.recipe.clip);
  const morphPairs = Int32Array.from([...matchMorphs(model, source, sources, driven.morphs)].flat());
  const unmatched = source.nodes.names.filter((_, other) => driven.nodes.has(other) && !matched.has(other));
  return transferClip(model, record, { ...factsOf(clip), unmatched }, planBinding(model, record, sources, morphPairs));
}
