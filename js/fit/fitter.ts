// Turns clips into keys on a plain hierarchy, within a distance.
import type { Clip, Scene } from "rigreel";
import { TRANSFORM_SIZE } from "../common/transform.js";
import { Budget } from "./budget.js";
import { type MorphCurve, Morphs } from "./morphs.js";
import { listDrawings, meshScales, nodeRadii, sceneSize } from "./reach.js";
import { planRig, type Rig } from "./rig.js";
import { findRough, refine } from "./signal.js";
import { type Curve, simplifyUnlessAt } from "./simplify.js";
import { fitSplines } from "./splines.js";
import { Timeline } from "./timeline.js";

/** The default tolerance is the smaller of this many metres and that part of the scene's size. */
const DEFAULT_METERS = 1e-3;
const DEFAULT_PART_OF_SIZE = 1 / 2000;
/** Of the tolerance. The first is kept for rounding, and the second goes to the morphs when they move. */
const ROUNDING_SHARE = 0.05;
const MORPH_SHARE = 0.2;
/** Seconds. A cubic has a key about every frame, so that an importer that ignores its tangents stays near. */
const LONGEST_FRAME = 0.1;

export interface FitOptions {
  /** How far any drawn point or node may stray, in the scene's units. */
  tolerance?: number | undefined;
  /** In the clip's seconds; 0 and its duration by default. The curves' time 0 is `from`. */
  from?: number | undefined;
  to?: number | undefined;
}

export interface FitterOptions extends FitOptions {
  /** Whether links may be added, and parents changed, where that avoids shear. */
  helpers?: boolean;
  /** Whether a link's curve may be cubic, where that is much smaller. */
  cubic?: boolean;
  /** The part of the tolerance to leave unspent, for the caller's own rounding. */
  reserve?: number;
}

export interface NodeCurves {
  /** The link, which is the node of that index unless it is a helper. */
  readonly node: number;
  translation?: Curve;
  rotation?: Curve;
  scale?: Curve;
}

export interface FittedClip {
  readonly duration: number;
  readonly nodes: NodeCurves[];
  readonly morphs: MorphCurve[];
  /** The nodes that may stray further, because 32-bit numbers or the most samples allowed are not enough. */
  readonly inexact: number[];
}

/** One range serves clips of any length, and a short one must not gain a pause that would break its loop. */
function endOf({ duration, keyRange }: Clip, to = duration): number {
  return Math.min(to, Math.max(duration, keyRange[1]));
}

/** Fits several clips to one hierarchy. Making it takes the first look at all of them. */
export class Fitter {
  readonly timelines: readonly Timeline[];
  readonly rig: Rig;
  readonly tolerance: number;
  /** Every pair of a node and a mesh that it ever draws. */
  readonly drawings: readonly [node: number, mesh: number][];
  readonly #scene: Scene;
  readonly #options: FitterOptions;
  readonly #budgets: Budget[];
  #radii: Float64Array | undefined;

  constructor(scene: Scene, clips: readonly Clip[], options: FitterOptions) {
    const { from = 0, to } = options;
    this.#scene = scene;
    this.#options = options;
    this.timelines = clips.map((clip) => new Timeline(scene, clip, from, Math.max(from, endOf(clip, to))));
    this.rig = planRig(scene, this.timelines, options.helpers ?? false);
    this.drawings = listDrawings(scene, this.timelines);
    this.#budgets = this.rig.sources.map(
      (sources) =>
        new Budget(
          this.rig,
          sources.flatMap(({ signals }) => signals),
        ),
    );
    this.tolerance = options.tolerance ?? this.#defaultTolerance();
  }

  #defaultTolerance(): number {
    const { space, file } = this.#scene;
    const most = DEFAULT_METERS / (space === "source" ? file.metersPerUnit : 1);
    const size =
      sceneSize(this.#scene, most / DEFAULT_PART_OF_SIZE) ||
      this.#budgets.reduce((longest, budget) => Math.max(longest, budget.longestOffset), 0);
    return Math.min(most, size * DEFAULT_PART_OF_SIZE) || most;
  }

  /** For each mesh, the most by which any of the clips or the rest pose enlarges it. */
  meshScales(): Float64Array {
    const scales = new Budget(this.rig, []).worldScales;
    for (const { worldScales } of this.#budgets) {
      for (const [link, scale] of worldScales.entries()) scales[link] = Math.max(scales[link], scale);
    }
    return meshScales(this.#scene, this.drawings, scales);
  }

  /** Fits one of the clips. It pauses now and then, with how far it has come from 0 to 1. */
  *fit(index: number): Generator<number, FittedClip> {
    const scene = this.#scene;
    const { rig, drawings } = this;
    const { reserve = 0, cubic = false } = this.#options;
    const [timeline, budget, sources] = [this.timelines[index], this.#budgets[index], rig.sources[index]];
    let tolerance = this.tolerance * (1 - ROUNDING_SHARE - reserve);

    let morphs: MorphCurve[] = [];
    if (scene.meshes.some((mesh) => mesh.morphs.length > 0)) {
      const pose = scene.createPose();
      const weights = new Morphs(pose, timeline, drawings);
      const share = tolerance * (weights.moves ? MORPH_SHARE : ROUNDING_SHARE);
      morphs = weights.fit(share, meshScales(scene, drawings, budget.worldScales));
      tolerance -= share;
      pose.dispose();
    }

    this.#radii ??= nodeRadii(scene, drawings);
    budget.share(scene, this.#radii, tolerance);

    const nodes = new Map<number, NodeCurves>();
    const inexact = new Set<number>();
    for (const [done, source] of sources.entries()) {
      const rough = findRough(source);
      const splines = timeline.range.longestSpan <= LONGEST_FRAME ? fitSplines(source, rough, cubic) : undefined;
      refine(
        source,
        rough.filter((signal) => !splines?.has(signal)),
      );
      for (const signal of source.signals) {
        const { link, channel } = signal;
        const at = link * TRANSFORM_SIZE + channel.offset;
        const curve = splines?.get(signal) ?? simplifyUnlessAt(signal, rig.rest, at);
        if (!curve) continue;
        const curves = nodes.get(link) ?? { node: link };
        curves[channel.path] = curve;
        nodes.set(link, curves);
        const isNoisy = curve.times.length > 1 && signal.noise * budget.leverOf(signal) > this.tolerance;
        if (signal.unresolved || isNoisy) inexact.add(rig.nodes[link]);
      }
      yield (done + 1) / sources.length;
    }
    return {
      duration: timeline.range.duration,
      nodes: [...nodes.values()].sort((a, b) => a.node - b.node),
      morphs,
      inexact: [...inexact],
    };
  }
}
