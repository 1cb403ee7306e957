// Matches another scene's nodes and morphs to this scene's by name.
import type { BindOptions, BoundClip } from "./api.js";
import { checkType, show } from "./checks.js";
import { addressOf, Layout, Owner } from "./memory.js";
import { clipRecords, type Model } from "./model.js";
import { createMotions, type Recipe } from "./motion.js";
import { readTracks, withTracks } from "./tracks.js";
import type { Clip, Track } from "./types.js";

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

export function bindClip(model: Model, clip: Clip, options: BindOptions): BoundClip {
  const record = clipRecords.get(clip);
  if (!record) throw new TypeError(`clip must be one of another scene's clips, got ${show(clip)}`);
  if (record.motion)
    throw new TypeError("clip must be one of a scene's own clips: bind it first, and then call inPlace()");
  checkType("options", options, "object");
  const { rename = String } = options;
  checkType("rename", rename, "function");
  const source = record.model;
  source.checkAlive("bindClip()");

  const otherNames = source.nodes.names.map((name) => rename(name));
  for (const name of otherNames) checkType("what rename() gives", name, "string");
  const sources = matchNames(model.nodes.names, otherNames);
  const targets = new Int32Array(source.nodes.count).fill(-1);
  sources.forEach((other, node) => {
    if (other >= 0) targets[other] = node;
  });
  const driven = drivenBy(source, record.recipe.clip);
  const recipe: Recipe = {
    clip: record.recipe.clip,
    binding: {
      block: source.block,
      poseSize: source.data.pose.size,
      nodeCount: source.nodes.count,
      sources,
      morphPairs: Int32Array.from([...matchMorphs(model, source, sources, driven.morphs)].flat()),
    },
  };
  const unmatched = source.nodes.names.filter((_, other) => driven.nodes.has(other) && targets[other] < 0);
  return createBoundClip(model, { ...clip, unmatched }, recipe, source.data.strings, targets);
}

// Apart from bindClip(), so that no closure keeps the other scene alive.
function createBoundClip(
  model: Model,
  facts: Omit<BoundClip, "tracks">,
  recipe: Recipe,
  strings: Model["data"]["strings"],
  targets: Int32Array,
): BoundClip {
  const layout = new Layout();
  // Scratch for readTracks().
  layout.add(64);
  const [motion] = createMotions(model, new Owner(facts, model.owner), [recipe], layout);
  const bound = withTracks(facts, (): Track[] => {
    model.checkAlive("clip.tracks");
    const block = recipe.binding?.block ?? model.block;
    return readTracks({ lease: motion.lease, block, clip: recipe.clip, start: facts.start, strings })
      .filter(({ target }) => target.kind === "node" && targets[target.index] >= 0)
      .map((track) => ({ ...track, target: { ...track.target, index: targets[track.target.index] } }));
  });
  clipRecords.set(bound, { model, recipe, motion });
  return bound;
}
