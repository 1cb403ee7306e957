// Where nodes are at a time. A large recording has an event at each of thousands of times, and most concern one node,
// so that node's ancestors are sampled and the rest of the scene is not.
import type { Clip, Pose, SceneEvent } from "rigreel";
import { compose } from "../../common/transform.js";

/** In the generated warehouse, placing one node by its ancestors takes as long as posing this many nodes together. */
const NODES_PER_LOOKUP = 4000;

export class Locator {
  readonly #pose: Pose;
  readonly #clip: Clip;
  readonly #firstParents: Int32Array;
  /** For each node, in order of time. */
  readonly #handOvers = new Map<number, SceneEvent[]>();
  #poseTime: number;

  /** `events` are those of every node from the time `from` on. No one else may sample `pose` meanwhile. */
  constructor(pose: Pose, clip: Clip, from: number, events: readonly SceneEvent[]) {
    this.#pose = pose.sample(clip, from);
    this.#poseTime = from;
    this.#clip = clip;
    this.#firstParents = pose.parents.slice();
    for (const event of events) {
      if (event.type !== "parent") continue;
      if (!this.#handOvers.get(event.node)?.push(event)) this.#handOvers.set(event.node, [event]);
    }
  }

  parentAt(node: number, time: number): number {
    const handOvers = this.#handOvers.get(node) ?? [];
    let [begun, end] = [0, handOvers.length];
    while (begun < end) {
      const middle = (begun + end) >> 1;
      if (handOvers[middle].time <= time) begun = middle + 1;
      else end = middle;
    }
    return begun > 0 ? Number(handOvers[begun - 1].value) : this.#firstParents[node];
  }

  /** x, y and z in the world, for each of `nodes` in turn. */
  positionsAt(nodes: readonly number[], time: number): Float32Array {
    const positions = new Float32Array(3 * nodes.length);
    const areFew = nodes.length * NODES_PER_LOOKUP <= this.#firstParents.length;
    for (let i = 0; i < nodes.length; i++) {
      const found = areFew && time !== this.#poseTime && this.#throughAncestors(nodes[i], time);
      if (found) positions.set(found, 3 * i);
      else {
        const { worldMatrices } = this.#poseAt(time);
        for (let axis = 0; axis < 3; axis++) positions[3 * i + axis] = worldMatrices[16 * nodes[i] + 12 + axis];
      }
    }
    return positions;
  }

  #poseAt(time: number): Pose {
    if (time !== this.#poseTime) this.#pose.sample(this.#clip, time);
    this.#poseTime = time;
    return this.#pose;
  }

  /** Undefined if a scale above the parent could reach the node, since scale is not always inherited as a product. */
  #throughAncestors(node: number, time: number): number[] | undefined {
    const chain = [];
    for (let at = node; at >= 0; at = this.parentAt(at, time)) chain.push(at);
    const { translations, rotations, scales } = this.#pose.scene.bake(this.#clip, { times: [time], nodes: chain });
    if (scales.subarray(6).some((scale) => scale !== 1)) return undefined;
    let point = [...translations.subarray(0, 3)];
    for (let link = 1; link < chain.length; link++) {
      const part = (values: Float32Array, width: number) => values.subarray(width * link, width * (link + 1));
      const matrix = compose([...part(translations, 3), ...part(rotations, 4), ...part(scales, 3)]);
      const [x, y, z] = point;
      point = [0, 1, 2].map((row) => matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row]);
    }
    return point;
  }
}

/** Groups events that are in order of time, so that those of one instant can be placed together. */
export function* byTime(events: readonly SceneEvent[]): Generator<[time: number, events: SceneEvent[]]> {
  for (let first = 0, end = 1; first < events.length; end++) {
    if (events[end]?.time === events[first].time) continue;
    yield [events[first].time, events.slice(first, end)];
    first = end;
  }
}
