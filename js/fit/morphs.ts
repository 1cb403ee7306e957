// The weights of a mesh's shapes as one curve, as glTF and Three.js keep them.
import type { Pose } from "rigreel";
import { LEAST_REACH } from "./budget.js";
import { reachOf } from "./reach.js";
import type { Signal } from "./signal.js";
import { type Curve, simplifyUnlessAt } from "./simplify.js";
import type { Timeline } from "./timeline.js";
import { surveyValues, type ValueSource } from "./values.js";

export interface MorphCurve {
  readonly mesh: number;
  /** Each key has a weight for every shape, as pose.shapeWeights() does. */
  readonly weights: Curve;
}

function movingColumns({ values, width }: Signal): number {
  const moving = new Set<number>();
  for (let i = width; i < values.length; i++) if (values[i] !== values[i % width]) moving.add(i % width);
  return moving.size;
}

export class Morphs {
  readonly #pose: Pose;
  readonly #meshes: { mesh: number; node: number; offset: number; width: number; rest: Float32Array }[] = [];
  readonly #source: ValueSource;

  constructor(pose: Pose, timeline: Timeline, drawings: readonly [node: number, mesh: number][]) {
    const meshes = this.#meshes;
    const drawers = new Map<number, number>();
    for (const [node, mesh] of drawings) {
      if (pose.scene.meshes[mesh].morphs.length > 0 && !drawers.has(mesh)) drawers.set(mesh, node);
    }
    let stride = 0;
    pose.reset();
    for (const [mesh, node] of drawers) {
      const width = reachOf(pose.scene.meshes[mesh]).shapes.length;
      const rest = pose.meshes[node] === mesh ? pose.shapeWeights(node).slice() : new Float32Array(width);
      if (width > 0) meshes.push({ mesh, node, offset: stride, width, rest });
      stride += width;
    }
    const readRows = (times: Float64Array) => {
      const rows = new Float32Array(times.length * stride);
      for (let i = 0; i < times.length; i++) {
        pose.sample(timeline.clip, times[i]);
        for (const { mesh, node, offset, rest } of meshes) {
          rows.set(pose.meshes[node] === mesh ? pose.shapeWeights(node) : rest, i * stride + offset);
        }
      }
      return rows;
    };
    const survey = timeline.surveyOf(...meshes.map(({ mesh }): ["mesh", number] => ["mesh", mesh]));
    this.#pose = pose;
    this.#source = surveyValues(timeline, survey, meshes, stride, readRows);
  }

  get moves(): boolean {
    return this.#source.signals.some((signal) => !signal.isConstant);
  }

  /** `scales` says how much each mesh is enlarged in the world. */
  fit(tolerance: number, scales: Float64Array): MorphCurve[] {
    const { signals } = this.#source;
    for (const [i, { mesh }] of this.#meshes.entries()) {
      const { shapes } = reachOf(this.#pose.scene.meshes[mesh]);
      signals[i].levers = shapes.map((length) => Math.max(length * scales[mesh], LEAST_REACH * tolerance));
      // The shapes' errors add up, while a signal measures the root of the sum of their squares.
      signals[i].tolerance = tolerance / Math.sqrt(Math.max(1, movingColumns(signals[i])));
    }
    this.#source.refine();
    return this.#meshes.flatMap(({ mesh, rest }, i) => {
      const weights = simplifyUnlessAt(signals[i], rest);
      return weights ? [{ mesh, weights }] : [];
    });
  }
}
