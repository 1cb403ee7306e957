import type { ClipReference, DerivedClip } from "../api.js";
import { checkBetween, checkFinite, timeWithin } from "../checks.js";
import type { Model } from "../model.js";
import { deriveClip, deriveRecord } from "./derived.js";

/** It may reach outside the span that the file declares, since keys often do. */
export function trim(model: Model, reference: ClipReference, from: number, to: number): DerivedClip {
  const clip = model.findClip(reference);
  const record = model.record(clip);
  checkFinite("from", from);
  checkBetween("to", to, from);
  if (record.recipe.part) {
    timeWithin("from", from, 0, clip.duration);
    timeWithin("to", to, 0, clip.duration);
  }
  const part = { from: record.untrimmedTime(from), to: record.untrimmedTime(to) };
  const duration = to - from;
  const [first, last] = clip.keyRange.map((time) => Math.max(0, Math.min(time - from, duration)));
  return deriveClip(deriveRecord(model, { ...record.recipe, part }, record.scope), {
    name: clip.name,
    start: clip.start + from,
    duration,
    keyRange: [first, last] as const,
  });
}
