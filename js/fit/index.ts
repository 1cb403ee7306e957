// The curve fitter that every writer of keys shares. It uses the public API only.
import type { FitOptions } from "./fitter.js";

export type { FitOptions, FittedClip, NodeCurves } from "./fitter.js";
export type { MorphCurve } from "./morphs.js";
export type { Curve } from "./simplify.js";

export function checkFitOptions(options: FitOptions): void {
  if (typeof options !== "object" || options === null) throw new TypeError(`options must be an object, got ${options}`);
  for (const name of ["tolerance", "from", "to"] as const) {
    const value = options[name];
    if (value === undefined || Number.isFinite(value)) continue;
    throw new (typeof value === "number" ? RangeError : TypeError)(
      `${name} must be a finite number, got ${String(value)}`,
    );
  }
  const { tolerance = 1, from = 0, to = from } = options;
  if (tolerance <= 0) throw new RangeError(`tolerance must be above 0, got ${tolerance}`);
  if (to < from) throw new RangeError(`to must not be before from, got ${to} and ${from}`);
}
