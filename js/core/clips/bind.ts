// scene.bindClip(): a clip of the same skeleton in another scene, matched by name.
import type { BindOptions } from "../api.js";
import { inferConvention } from "../bind/convention.js";
import { findJointAxes, type JointAxes } from "../bind/joint-axes.js";
import { linkNodes, restsAlike } from "../bind/links.js";
import { DRIVES_TRANSFORM, matchNames, type Pairing, pairNodes } from "../bind/pairing.js";
import { warnOfFewMatches, warnOfLengths } from "../bind/warnings.js";
import { checkType } from "../checks.js";
import { RR_DRIVES_VISIBLE, rr_link_plan } from "../generated/shared.js";
import { IDENTITY } from "../humanoid/geometry.js";
import type { Model } from "../model.js";
import { type Donor, donorOf, rigOfModel } from "../retarget/donor.js";
import { writeLinks } from "../retarget/links.js";
import { PlanWriter } from "../retarget/plan-writer.js";
import type { BoundClip } from "../retarget/types.js";
import type { Clip, Quaternion, Warning } from "../types.js";
import type { Exports } from "../wasm.js";
import { factsOf, transferClip } from "./derived.js";

/** What binding would do, before any memory is spent on it. */
export interface Binding {
  pairing: Pairing;
  warnings: Warning[];
  /** What a node's frame is taken to be in the frame of its counterpart. */
  axesOf(node: number): Quaternion;
  finish(): BoundClip;
}

function matchMorphs(
  model: Model,
  { record: { model: source }, morphs }: Donor,
  sources: Int32Array,
): [number, number][] {
  const driven = new Set(morphs);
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
  return [...pairs];
}

function attach(wasm: Exports, motion: number, plan: number): void {
  wasm.motionBind(motion, plan);
}

/** `names` has the name to look for, for each node of the clip's scene. */
export function planBinding(model: Model, donor: Donor, names: readonly string[]): Binding {
  const pairing = pairNodes(rigOfModel(model), donor.rig, donor.clip, names, donor.drives);
  const { sources, drives } = pairing;
  const driven = (what: number): number[] => [...sources.keys()].filter((node) => drives[node] & what);
  const posed = driven(DRIVES_TRANSFORM);
  const convention = posed.length > 0 ? inferConvention(pairing, posed[0]) : undefined;
  const found = [
    warnOfFewMatches(pairing, donor.drives.filter(Boolean).length),
    convention && warnOfLengths(pairing, convention),
  ];
  const warnings = found.filter((warning) => warning !== undefined);

  const axes: JointAxes = convention ? findJointAxes(pairing, convention) : new Map();
  const axesOf = (node: number): Quaternion => axes.get(node) ?? convention?.rotation ?? IDENTITY;

  const finish = (): BoundClip => {
    const switched = driven(RR_DRIVES_VISIBLE);
    const writer = new PlanWriter(rr_link_plan);
    writeLinks(writer, {
      links: convention ? linkNodes(pairing, convention, axes) : [],
      morphs: matchMorphs(model, donor, sources),
      restsAlike: (node, other, driven) => restsAlike(pairing.target, node, donor, other, driven),
      visibilities: switched.map((node) => [node, sources[node]]),
    });
    const matched = new Set(sources);
    const unmatched = donor.rig.names.filter((_, other) => donor.drives[other] && !matched.has(other));
    const facts = { ...factsOf(donor.clip), method: "bound" as const, unmatched, warnings };
    return transferClip(model, donor.record, facts, { plan: writer.finish(), attach, sources, posed, switched });
  };
  return { pairing, warnings, axesOf, finish };
}

export function bindClip(model: Model, clip: Clip, options: BindOptions): BoundClip {
  const donor = donorOf(clip, "bindClip");
  checkType("options", options, "object");
  const { rename = String } = options;
  checkType("rename", rename, "function");
  const names = donor.rig.names.map((name) => rename(name));
  for (const name of names) checkType("what rename() gives", name, "string");
  return planBinding(model, donor, names).finish();
}
