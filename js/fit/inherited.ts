// Links for nodes whose world matrix is not their parent's times their own, as under FBX's special inherit modes.
import type { Scene } from "rigreel";
import {
  compose,
  decompose,
  IDENTITY,
  IDENTITY_MATRIX,
  largestScale,
  length3,
  relativeTo,
  SCALE,
  TRANSFORM_SIZE,
} from "../common/transform.js";
import { bakeTransforms, type Solver, transformAt } from "./links.js";
import { splitMatrix } from "./shear.js";
import type { Survey } from "./time.js";
import type { Timeline } from "./timeline.js";

/** A cosine between axes. At a metre it is a twentieth of the default tolerance, and well above rounding. */
const LEAST_SHEAR = 5e-5;

function matrixAt(matrices: Float32Array, index: number): ArrayLike<number> {
  return index < 0 ? IDENTITY_MATRIX : matrices.subarray(index * 16, index * 16 + 16);
}

/** The turn takes each axis to the next, so the scales of three plain generations cancel, at any depth. */
const TRIAL = [0, 0, 0, 0.5, 0.5, 0.5, 0.5, 1.02, 1 / 1.02, 1];
const TRIAL_MATRIX = compose(TRIAL);
const specialHeirs = new WeakMap<Scene, Uint8Array>();

/** Special inheritance shows in a pose with an uneven scale and a turn on each node. */
function markSpecialHeirs(scene: Scene): Uint8Array {
  const pose = scene.createPose();
  const { translations, rotations, scales } = pose;
  translations.fill(0);
  for (let i = 0; i < rotations.length; i++) rotations[i] = TRIAL[3 + (i % 4)];
  for (let i = 0; i < scales.length; i++) scales[i] = TRIAL[SCALE + (i % 3)];
  const { worldMatrices: worlds, parents } = pose.update();
  const isSpecial = new Uint8Array(parents.length);
  for (let node = 0; node < parents.length; node++) {
    const above = parents[node] * 16;
    if (above < 0) continue;
    const slack = 1e-3 * largestScale(worlds, above);
    for (let column = 0; column < 12; column += 4) {
      for (let row = 0; row < 3; row++) {
        let plain = 0;
        for (let k = 0; k < 3; k++) plain += worlds[above + 4 * k + row] * TRIAL_MATRIX[column + k];
        if (!(Math.abs(worlds[node * 16 + column + row] - plain) < slack)) isSpecial[node] = 1;
      }
    }
  }
  pose.dispose();
  return isSpecial;
}

/** Which of the nodes inherit scale in a special way. */
export function findSpecialHeirs(scene: Scene, nodes: readonly number[]): number[] {
  if (nodes.length === 0) return [];
  const isSpecial = specialHeirs.get(scene) ?? markSpecialHeirs(scene);
  specialHeirs.set(scene, isSpecial);
  return nodes.filter((node) => isSpecial[node]);
}

/**
 * Divides each node's world matrix by its parent's. Under an uneven scale the quotient is sheared, and then a helper
 * link between the two can take the position and undo the scale, which leaves the node a plain rotation and scale.
 */
export class WorldSolver implements Solver {
  readonly links: readonly number[];
  /** The nodes that it has not been able to place exactly. */
  readonly sheared = new Set<number>();
  /** The largest scale that each link has had in the world, and the furthest that it has been from the origin. */
  readonly worldScales = new Map<number, number>();
  readonly distances = new Map<number, number>();
  /** Each node's quotient, if it has always been the same. */
  readonly quotients = new Map<number, number[] | undefined>();
  readonly #still: ReadonlyMap<number, number[] | undefined>;
  readonly #scene: Scene;
  readonly #nodes: number[];
  readonly #helpers: ReadonlyMap<number, number>;

  /** `helpers` gives the helper link of each node that has one, and `still` the quotients that never change. */
  constructor(
    scene: Scene,
    nodes: number[],
    helpers: ReadonlyMap<number, number> = new Map(),
    still: ReadonlyMap<number, number[] | undefined> = new Map(),
  ) {
    this.#still = still;
    this.#scene = scene;
    this.#nodes = nodes;
    this.#helpers = helpers;
    this.links = nodes.flatMap((node) => (helpers.has(node) ? [helpers.get(node) as number, node] : node));
  }

  survey(timeline: Timeline): Survey {
    return timeline.surveyOf(...timeline.movers.map((node): ["node", number] => ["node", node]));
  }

  solve(timeline: Timeline | undefined, times: Float64Array): Float32Array {
    const scene = this.#scene;
    const nodes = this.#nodes;
    const clip = timeline?.clip ?? null;
    const parents = nodes.map((node) => scene.nodes.parents[node]);
    const asked = [...nodes, ...parents.map((parent) => Math.max(parent, 0))];
    const { worldMatrices } = scene.bake(clip, { times, nodes: asked, channels: ["worldMatrices"] });
    const own = bakeTransforms(scene, clip, times, nodes);
    const transforms = new Float32Array(times.length * this.links.length * TRANSFORM_SIZE);
    for (let frame = 0, at = 0; frame < times.length; frame++) {
      for (const [i, node] of nodes.entries()) {
        const place = frame * asked.length + i;
        const above = matrixAt(worldMatrices, parents[i] < 0 ? -1 : place + nodes.length);
        const local = transformAt(own, frame * nodes.length + i);
        for (const transform of this.#place(node, above, matrixAt(worldMatrices, place), local)) {
          transforms.set(transform, TRANSFORM_SIZE * at++);
        }
      }
    }
    return transforms;
  }

  #place(node: number, above: ArrayLike<number>, world: ArrayLike<number>, own: Float32Array): ArrayLike<number>[] {
    const helper = this.#helpers.get(node);
    raise(this.worldScales, node, largestScale(world, 0));
    raise(this.distances, helper ?? node, length3(world, 12));
    if (helper !== undefined) this.worldScales.set(helper, 1);
    const local = relativeTo(above, world);
    const known = this.quotients.get(node);
    if (!this.quotients.has(node)) this.quotients.set(node, local && [...local]);
    else if (known && !(local && isSame(known, local))) this.quotients.set(node, undefined);
    if (!local) {
      if (largestScale(world, 0) > 0) this.sheared.add(node);
      return helper === undefined
        ? [own]
        : [
            [...own.subarray(0, 3), ...IDENTITY.slice(3)],
            [0, 0, 0, ...own.subarray(3)],
          ];
    }
    const links: number[][] = [];
    if (helper !== undefined) {
      const scale = [0, 4, 8].map((axis) => length3(above, axis));
      links.push([...local.slice(12, 15), 0, 0, 0, 1, ...scale.map((factor) => 1 / factor)]);
      for (let i = 0; i < 12; i++) local[i] *= scale[i % 4] ?? 0;
      local.fill(0, 12, 15);
    }
    const { transform, shear } = decompose(local, own);
    if (!(shear > LEAST_SHEAR)) return [...links, transform];
    // Two links can hold any matrix, but not smoothly as it changes.
    const still = helper === undefined ? undefined : this.#still.get(node);
    if (still) return [...splitMatrix(still), IDENTITY].slice(0, 2);
    this.sheared.add(node);
    return [...links, transform];
  }
}

function isSame(a: readonly number[], b: readonly number[]): boolean {
  const slack = (LEAST_SHEAR / 5) * Math.max(largestScale(a, 0), length3(a, 12));
  return a.every((value, i) => Math.abs(value - b[i]) <= slack);
}

function raise(most: Map<number, number>, key: number, value: number): void {
  if (value > (most.get(key) ?? 0)) most.set(key, value);
}
