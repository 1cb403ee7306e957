// The curves of one row of scene.animatedMaterials.
import type { Scene } from "rigreel";
import type { Curve } from "../../../fit/index.js";
import { simplify } from "../../../fit/simplify.js";
import type { Timeline } from "../../../fit/timeline.js";
import { largestOf, surveyValues } from "../../../fit/values.js";
import { FACTORS, FACTORS_SIZE, type Factor, LUMINOUS, toFactors } from "./factors.js";

/** The eye tells brightnesses apart by about a hundredth of the larger, at best. */
const RELATIVE_TOLERANCE = 0.01;
/** For a map's placement, a third of a texel in 1,024. That also tells any two of the maps' indices apart. */
const FINE_TOLERANCE = 3e-4;
const FINE_FACTORS: readonly Factor[] = ["uvOffset", "uvScale", "structure"];
const NAMES = Object.keys(FACTORS) as Factor[];

export type MaterialCurves = Record<Factor, Curve>;

export class AnimatedMaterial {
  /** For each timeline. */
  readonly curves: MaterialCurves[];
  readonly rest: Float32Array;
  readonly #row: number;
  readonly #scene: Scene;
  readonly #isEverLuminous: boolean;

  constructor(scene: Scene, row: number, rest: Float32Array, timelines: readonly Timeline[]) {
    this.#scene = scene;
    this.#row = row;
    const { materialLayout } = scene;
    this.rest = toFactors(
      materialLayout,
      rest.subarray(row * materialLayout.stride, (row + 1) * materialLayout.stride),
    );
    // A lamp that blinks stays one material, whose emission falls to black.
    let isEverLuminous = this.rest[FACTORS.structure.offset + LUMINOUS] > 0;
    this.curves = timelines.map((timeline) =>
      this.#fit(timeline, () => {
        isEverLuminous = true;
      }),
    );
    this.#isEverLuminous = isEverLuminous;
    this.rest[FACTORS.structure.offset + LUMINOUS] = +isEverLuminous;
  }

  #read({ clip }: Timeline, times: Float64Array): Float32Array {
    const scene = this.#scene;
    const baked = scene.bake(clip, { times, nodes: [], materialRows: [this.#row], channels: ["materialValues"] });
    return toFactors(scene.materialLayout, baked.materialValues);
  }

  #fit(timeline: Timeline, onLuminous: () => void): MaterialCurves {
    const { node, material } = this.#scene.animatedMaterials[this.#row];
    const times = timeline.surveyOf(node < 0 ? ["material", material] : ["node", node]);
    const source = surveyValues(timeline, times, Object.values(FACTORS), FACTORS_SIZE, (clipTimes) => {
      const factors = this.#read(timeline, clipTimes);
      for (let at = FACTORS.structure.offset + LUMINOUS; at < factors.length; at += FACTORS_SIZE) {
        if (factors[at]) onLuminous();
        factors[at] = 0;
      }
      return factors;
    });
    for (const [i, signal] of source.signals.entries()) {
      signal.tolerance = FINE_FACTORS.includes(NAMES[i]) ? FINE_TOLERANCE : RELATIVE_TOLERANCE * largestOf(signal);
    }
    source.refine();
    return Object.fromEntries(NAMES.map((name, i) => [name, simplify(source.signals[i])])) as MaterialCurves;
  }

  /** At one of a timeline's own times. */
  factorsAt(timeline: Timeline, time: number): Float32Array {
    const factors = this.#read(timeline, timeline.clipTimes(Float64Array.of(time)));
    factors[FACTORS.structure.offset + LUMINOUS] = +this.#isEverLuminous;
    return factors;
  }
}
