// scene.retarget(): another figure's motion, adapted to this one's body.
import { checkType } from "../checks.js";
import { factsOf, transferClip } from "../clips/derived.js";
import { HUMAN_BONES } from "../humanoid/bones.js";
import type { Model } from "../model.js";
import type { Clip } from "../types.js";
import type { Exports } from "../wasm.js";
import { planBody } from "./body-plan.js";
import { type Donor, donorOf, jointOrientsOf, rigOfModel } from "./donor.js";
import { type Figure, figureOf } from "./figure.js";
import { jointsLeftOut, warningsOf } from "./left-out.js";
import { pairMorphs } from "./morphs.js";
import { movingFigureOf } from "./moving-figure.js";
import type { RetargetedClip, RetargetOptions } from "./types.js";

function attach(wasm: Exports, motion: number, plan: number): void {
  wasm.motionRetarget(motion, plan);
}

/** The character, and the figure that gives the motion. */
export function figuresOf(model: Model, donor: Donor, options: RetargetOptions): [Figure, Figure] {
  const target = figureOf(rigOfModel(model), {
    title: "this scene",
    map: ["map", options.map],
    referencePose: ["referencePose", options.referencePose],
    orients: jointOrientsOf(model),
    clip: model.clips.find(({ duration }) => duration > 0),
  });
  const source = movingFigureOf(donor.rig, {
    title: "the clip's scene",
    map: ["sourceMap", options.sourceMap],
    referencePose: ["sourceReferencePose", options.sourceReferencePose],
    orients: jointOrientsOf(donor.record.model),
    clip: donor.clip,
  });
  return [target, source];
}

export function retarget(model: Model, clip: Clip, options: RetargetOptions): RetargetedClip {
  const donor = donorOf(clip, "retarget");
  checkType("options", options, "object");
  const { plantFeet = true } = options;
  checkType("plantFeet", plantFeet, "boolean");
  const [target, source] = figuresOf(model, donor, options);

  const morphs = pairMorphs(model.meshes, donor);
  const { plan, posed, read } = planBody(target, source, donor, { morphs: morphs.pairs, plantFeet });
  const sources = new Int32Array(model.nodes.count).fill(-1);
  const map = HUMAN_BONES.flatMap((bone) => {
    const [node, other] = [target.humanoid[bone], source.humanoid[bone]];
    if (node === undefined || other === undefined) return [];
    sources[node] = other;
    return [[bone, { node, source: source.rig.names[other] }] as const];
  });
  const unmatched = [...jointsLeftOut(source, clip, read), ...morphs.unmatched];
  const facts = {
    ...factsOf(clip),
    method: "retargeted" as const,
    map: Object.fromEntries(map),
    unmatched,
    warnings: warningsOf(target, source, unmatched),
  };
  return transferClip(model, donor.record, facts, { plan, attach, sources, posed });
}
