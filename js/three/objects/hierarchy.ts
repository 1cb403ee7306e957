// An Object3D cannot shear, and under a parent's uneven scale a Maya joint would have to. Such a node gets a helper
// object between itself and its parent, which undoes that scale.
import type { Clip, Scene } from "rigreel";
import { IDENTITY } from "../../common/transform.js";
import { Fitter } from "../../fit/fitter.js";
import type { Curve, FitOptions, FittedClip } from "../../fit/index.js";
import { CHANNELS, transformAt } from "../../fit/links.js";
import { planRig, type Rig } from "../../fit/rig.js";

/** Two ways of working out one 32-bit transform differ by less than this part of it. */
const ROUNDING = 1e-6;

/** The transforms at rest, each of translation, quaternion and scale. */
export class Hierarchy {
  /** The link of each node's helper. */
  readonly helpers = new Map<number, number>();
  readonly rig: Rig;

  constructor(scene: Scene, rig: Rig) {
    this.rig = rig;
    for (let link = scene.nodes.count; link < rig.nodes.length; link++) this.helpers.set(rig.nodes[link], link);
  }

  /** A helper that only some clip needs does nothing at rest. */
  transformOf(node: number, isHelper: boolean): ArrayLike<number> {
    const link = isHelper ? this.helpers.get(node) : node;
    return link === undefined ? IDENTITY : transformAt(this.rig.rest, link);
  }
}

export function restHierarchy(scene: Scene, mayAddHelpers = true): Hierarchy {
  return new Hierarchy(scene, planRig(scene, [], mayAddHelpers));
}

export interface TransformCurve {
  readonly node: number;
  readonly isHelper: boolean;
  readonly path: (typeof CHANNELS)[number]["path"];
  readonly curve: Pick<Curve, "times" | "values" | "interpolation">;
}

export interface ObjectCurves extends Omit<FittedClip, "nodes"> {
  readonly transforms: TransformCurve[];
  /** The nodes whose shear is lost. */
  readonly sheared: number[];
}

/** Whether the rig differs from the scene's own hierarchy by allowed helpers alone, one to a node. */
function keepsParents(scene: Scene, { helpers, rig }: Hierarchy, mayHelp: (node: number) => boolean): boolean {
  if (rig.nodes.length !== scene.nodes.count + helpers.size || ![...helpers.keys()].every(mayHelp)) return false;
  return scene.nodes.parents.every((parent, node) => rig.parents[helpers.get(node) ?? node] === parent);
}

/** One key for each still channel that the clip's own hierarchy holds at another value than the objects do. */
function stillCurves(scene: Scene, rest: Hierarchy, own: Hierarchy, moving: TransformCurve[]): TransformCurve[] {
  const taken = new Set(moving.map(({ node, isHelper, path }) => `${node} ${isHelper} ${path}`));
  const curves: TransformCurve[] = [];
  for (let node = 0; node < scene.nodes.count; node++) {
    for (const isHelper of [false, true]) {
      const [wanted, present] = [own, rest].map((hierarchy) => Array.from(hierarchy.transformOf(node, isHelper)));
      for (const { path, offset, width } of CHANNELS) {
        const values = wanted.slice(offset, offset + width);
        const apart = Math.hypot(...values.map((value, i) => value - present[offset + i]));
        if (apart <= ROUNDING * Math.hypot(...values) || taken.has(`${node} ${isHelper} ${path}`)) continue;
        const curve = { times: Float32Array.of(0), values: Float32Array.from(values), interpolation: "step" as const };
        curves.push({ node, isHelper, path, curve });
      }
    }
  }
  return curves;
}

/** Curves for objects that stand as `rest` says. `mayHelp` tells which nodes have a helper, or can still get one. */
export function fitToObjects(
  scene: Scene,
  rest: Hierarchy,
  clip: Clip,
  options: FitOptions,
  mayHelp: (node: number) => boolean,
): ObjectCurves {
  // A recording's helpers would stand for changes of parent, and move its nodes elsewhere in the hierarchy.
  let fitter = new Fitter(scene, [clip], { ...options, helpers: !scene.isRecording });
  if (!keepsParents(scene, new Hierarchy(scene, fitter.rig), mayHelp)) fitter = new Fitter(scene, [clip], options);
  const own = new Hierarchy(scene, fitter.rig);
  const steps = fitter.fit(0);
  let step = steps.next();
  while (!step.done) step = steps.next();
  const moving: TransformCurve[] = [];
  for (const curves of step.value.nodes) {
    const [node, isHelper] = [own.rig.nodes[curves.node], curves.node >= scene.nodes.count];
    for (const { path } of CHANNELS) if (curves[path]) moving.push({ node, isHelper, path, curve: curves[path] });
  }
  const still = rest.helpers.size + own.helpers.size > 0 ? stillCurves(scene, rest, own, moving) : [];
  return { ...step.value, transforms: [...moving, ...still], sheared: [...own.rig.world.sheared] };
}
