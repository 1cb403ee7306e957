// Makes the public object of a clip that was made from another.
import type { DerivedClip } from "../api.js";
import { show } from "../checks.js";
import { DISPOSE, Owner } from "../memory.js";
import type { Model } from "../model.js";
import type { Recipe, Transfer } from "../play/motion.js";
import type { Scope } from "../play/scope.js";
import type { Clip } from "../types.js";
import { ClipRecord, clipRecords } from "./record.js";
import { tracksOf, withTracks } from "./tracks.js";

export type ClipFacts = Omit<Clip, "tracks">;

export function factsOf({ name, start, duration, keyRange }: Clip): ClipFacts {
  return { name, start, duration, keyRange };
}

/** Its memory lasts for as long as the record can be reached, which the clip's functions and any pose that plays it can. */
export function deriveRecord(model: Model, recipe: Recipe, scope: Scope): ClipRecord {
  const holder = {};
  const record = Object.assign(new ClipRecord(model, recipe, new Owner(holder, model.owner), scope), { holder });
  // This also keeps the other scene's block, and sampling then has nothing left to allocate.
  if (!record.isPlain) record.prepare();
  return record;
}

export function deriveClip<Facts extends ClipFacts>(record: ClipRecord, facts: Facts): Facts & DerivedClip {
  const dispose = (): void => record.owner.dispose();
  const clip = withTracks(facts, () => tracksOf(record, facts.start));
  // Not enumerable, so that a clip can still be logged, compared and cloned as its facts.
  Object.defineProperties(clip, { dispose: { value: dispose }, [DISPOSE]: { value: dispose } });
  clipRecords.set(clip, record);
  return clip as Facts & DerivedClip;
}

/** The record of a clip that can be carried over to another scene: one of a scene's own, or a part of one. */
export function transferableRecord(clip: Clip, method: string): ClipRecord {
  const record = clipRecords.get(clip);
  if (!record) throw new TypeError(`clip must be one of another scene's clips, got ${show(clip)}`);
  if (!record.isPlain)
    throw new TypeError(`clip must be one of a scene's own clips: call ${method}() first, and then inPlace()`);
  record.checkAlive(`${method}()`);
  return record;
}

export interface TransferPlan extends Pick<Transfer, "plan" | "attach" | "sources"> {
  /** The nodes here whose local transform the stage writes, and those whose flags it writes. */
  posed: Iterable<number>;
  switched?: Iterable<number>;
}

/** The finished clip outlives the other scene, so `attach` must not hold on to that. */
export function transferClip<Facts extends ClipFacts>(
  model: Model,
  { model: source, recipe }: ClipRecord,
  facts: Facts,
  { plan, attach, sources, posed, switched }: TransferPlan,
): Facts & DerivedClip {
  const { block, data } = source;
  const transfer = { block, poseSize: data.pose.size, strings: data.strings, plan, attach, sources };
  const clip = deriveClip(deriveRecord(model, { ...recipe, transfer }, model.scope.including(posed, switched)), facts);
  model.adoptName(clip);
  return clip;
}
