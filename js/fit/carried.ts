// Links for nodes that change their parent. Each stays one node, fixed to the nearest ancestor that it always has, and
// its curves take in the motion of whatever carries it at the time.
import type { Scene } from "rigreel";
import { append, IDENTITY, TRANSFORM_SIZE } from "../common/transform.js";
import type { Solver } from "./links.js";
import { countUpTo, type Survey, uniteAll } from "./time.js";
import type { Timeline } from "./timeline.js";

/** From `from`, in the clip's time, until the next ride, a node is the last of this line of descent. */
interface Ride {
  readonly from: number;
  line: number[];
}

/** One node's rides in each clip; with no clip, at rest. */
export type Journey = Map<Timeline | undefined, Ride[]>;

/** For each node whose parent ever differs from rest, from when it has which. */
type Handovers = Map<number, { times: number[]; parents: number[] }>;

function listHandovers(scene: Scene, { clip, range, events, isOwn }: Timeline): Handovers {
  const rest = scene.nodes.parents;
  const handovers: Handovers = new Map();
  if (!scene.nodes.switching.includes(1) && isOwn) return handovers;
  const { parents } = scene.bake(clip, { times: [range.from], channels: ["parents"] });
  const listOf = (node: number) => {
    const list = handovers.get(node) ?? { times: [-Infinity], parents: [parents[node]] };
    handovers.set(node, list);
    return list;
  };
  for (let node = 0; node < rest.length; node++) if (parents[node] !== rest[node]) listOf(node);
  for (const { type, node, time, value } of events) {
    if (type !== "parent") continue;
    listOf(node).times.push(time);
    listOf(node).parents.push(value as number);
  }
  return handovers;
}

function listRides(restParents: Int32Array, handovers: Handovers | undefined, node: number): Ride[] {
  const rides: Ride[] = [];
  for (let from = -Infinity, until = Infinity; from < Infinity; from = until, until = Infinity) {
    const line: number[] = [];
    for (let at = node; at >= 0; ) {
      line.push(at);
      const list = handovers?.get(at);
      const next = list ? countUpTo(list.times, from) : 0;
      until = Math.min(until, list?.times[next] ?? Infinity);
      at = list ? list.parents[next - 1] : restParents[at];
    }
    rides.push({ from, line: line.reverse() });
  }
  return rides;
}

/** The journey of every node that changes its parent. Its lines start below `anchor`, which may be -1. */
export function findJourneys(scene: Scene, timelines: readonly Timeline[]) {
  const handovers = new Map(timelines.map((timeline) => [timeline, listHandovers(scene, timeline)]));
  const nodes = new Set([...handovers.values()].flatMap((each) => [...each.keys()]));
  return [...nodes].map((node) => {
    const journey: Journey = new Map(
      [undefined, ...timelines].map((each) => [
        each,
        listRides(scene.nodes.parents, each && handovers.get(each), node),
      ]),
    );
    const rides = [...journey.values()].flat();
    const anchor =
      rides[0].line.findLast((each) => each !== node && rides.every(({ line }) => line.includes(each))) ?? -1;
    for (const ride of rides) ride.line = ride.line.slice(ride.line.indexOf(anchor) + 1);
    return { node, anchor, journey };
  });
}

/** What follows an uneven scale would be sheared by it, so each such scale on the way down costs one more link. */
export function countHelpers(journey: Journey, uneven: Uint8Array): number {
  let most = 0;
  for (const { line } of [...journey.values()].flat()) {
    most = Math.max(most, line.slice(0, -1).filter((node) => uneven[node]).length);
  }
  return most;
}

export class CarriedSolver implements Solver {
  readonly links: readonly number[];
  readonly #scene: Scene;
  readonly #journey: Journey;
  readonly #uneven: Uint8Array;

  /** `links` are the helpers from the top down, and then the node. */
  constructor(scene: Scene, links: number[], journey: Journey, uneven: Uint8Array) {
    this.links = links;
    this.#scene = scene;
    this.#journey = journey;
    this.#uneven = uneven;
  }

  /** At rest the node's own transform is all that the links need to hold. */
  get isPlainAtRest(): boolean {
    return this.links.length === 1 && this.#journey.get(undefined)?.[0].line.length === 1;
  }

  survey(timeline: Timeline): Survey {
    const rides = this.#journey.get(timeline) ?? [];
    const lists: Float64Array[] = [Float64Array.from(rides, ({ from }) => from)];
    for (const [i, { from, line }] of rides.entries()) {
      for (const node of line) {
        const keys = timeline.keysOf("node", node);
        lists.push(keys.subarray(countUpTo(keys, from), countUpTo(keys, rides[i + 1]?.from ?? Infinity)));
      }
    }
    return timeline.range.survey(uniteAll(lists));
  }

  solve(timeline: Timeline | undefined, times: Float64Array): Float32Array {
    const rides = this.#journey.get(timeline) ?? [];
    const size = this.links.length * TRANSFORM_SIZE;
    const transforms = new Float32Array(times.length * size);
    const uneven = this.#uneven;
    const product = new Float64Array(IDENTITY);
    /** Moves the product into a link, and starts the next. */
    const store = (at: number) => {
      for (let k = 0; k < TRANSFORM_SIZE; k++) {
        transforms[at + k] = product[k];
        product[k] = IDENTITY[k];
      }
    };
    let frame = 0;
    for (const [i, { line }] of rides.entries()) {
      const first = frame;
      const until = rides[i + 1]?.from ?? Infinity;
      while (frame < times.length && times[frame] < until) frame++;
      if (frame === first) continue;
      const locals = this.#scene.bake(timeline?.clip ?? null, { times: times.subarray(first, frame), nodes: line });
      for (let each = first, read = 0; each < frame; each++) {
        const last = (each + 1) * size - TRANSFORM_SIZE;
        let at = each * size;
        for (let step = 0; step < line.length; step++) {
          append(product, locals, read++);
          if (step === line.length - 1 || !uneven[line[step]]) continue;
          store(at);
          at += TRANSFORM_SIZE;
        }
        store(last);
        for (; at < last; at += TRANSFORM_SIZE) store(at);
      }
    }
    return transforms;
  }
}
