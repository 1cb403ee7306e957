// The curve fitter that every writer of keys shares. It uses the public API only.
import type { ClipReference, Scene } from "rigreel";
import { type FitOptions, type FittedClip, Fitter } from "./fitter.js";
import { CHANNELS } from "./links.js";
import { planRig } from "./rig.js";
import { TRANSFORM_SIZE } from "./transform.js";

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

/**
 * Curves for the scene's own nodes, each relative to its parent at rest. They go with restTransforms(). `sheared` lists
 * the nodes whose shear had to be dropped.
 */
export function fitClip(
  scene: Scene,
  clip: ClipReference,
  options: FitOptions = {},
): FittedClip & { sheared: number[] } {
  checkFitOptions(options);
  const fitter = new Fitter(scene, [scene.findClip(clip)], options);
  const steps = fitter.fit(0);
  for (;;) {
    const step = steps.next();
    if (step.done) return { ...step.value, sheared: [...fitter.rig.world.sheared] };
  }
}

/** Local transforms whose plain products are the world matrices at rest, whatever the nodes' inherit modes. */
export function restTransforms(scene: Scene): Record<"translations" | "rotations" | "scales", Float32Array> {
  const { rest } = planRig(scene, [], false);
  const [translations, rotations, scales] = CHANNELS.map(({ offset, width }) =>
    new Float32Array(scene.nodes.count * width).map(
      (_, i) => rest[Math.floor(i / width) * TRANSFORM_SIZE + offset + (i % width)],
    ),
  );
  return { translations, rotations, scales };
}
