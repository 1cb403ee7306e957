// The curve fitter that every writer of keys shares. It uses the public API only.
import { checkFinite, checkType } from "../common/checks.js";
import type { FitOptions } from "./fitter.js";

export type { FitOptions, FittedClip, NodeCurves } from "./fitter.js";
export type { MorphCurve } from "./morphs.js";
export type { Curve } from "./simplify.js";

export function checkFitOptions(options: FitOptions): void {
  checkType("options", options, "object");
  for (const name of ["tolerance", "from", "to"] as const)
    if (options[name] !== undefined) checkFinite(name, options[name]);
  const { tolerance = 1, from = 0, to = from } = options;
  if (tolerance <= 0) throw new RangeError(`tolerance must be above 0, got ${tolerance}`);
  if (to < from) throw new RangeError(`to must not be before from, got ${to} and ${from}`);
}
