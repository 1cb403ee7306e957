// Core glTF cannot hide a node or change its mesh. So each mesh that a node ever shows, with its materials, is a look,
// and the clips say when each look is on.
import type { Pose, Scene } from "rigreel";
import { countUpTo, justAfter, keyTime } from "../../fit/time.js";
import type { Timeline } from "../../fit/timeline.js";
import { AnimatedMaterial } from "./materials/animated.js";
import { factorOf } from "./materials/factors.js";
import type { Paint } from "./materials/materials.js";

export interface Look {
  readonly mesh: number;
  /** For each of the mesh's slots. */
  readonly paints: ReadonlyMap<number, Paint>;
}

export interface NodeLooks {
  readonly looks: Look[];
  /** The look that is on at rest, if any is. */
  readonly rest: Look | undefined;
  /** For each timeline, the look that is on from each of its times. */
  readonly schedules: { times: number[]; looks: (Look | undefined)[] }[];
}

interface States {
  readonly drawn: Uint8Array;
  readonly meshes: Int32Array;
  readonly layers: Int32Array;
}

function statesOf({ drawn, meshes, layers }: Pose): States {
  return { drawn: drawn.slice(), meshes: meshes.slice(), layers: layers.slice() };
}

export class Looks {
  readonly #scene: Scene;

  readonly #timelines: readonly Timeline[];
  readonly #rest: States;
  readonly #restMaterials: Float32Array;
  readonly #starts: States[];

  readonly #rows = new Map<string, number>();
  readonly #animated = new Map<number, AnimatedMaterial>();

  constructor(pose: Pose, timelines: readonly Timeline[]) {
    this.#scene = pose.scene;

    this.#timelines = timelines;
    this.#rest = statesOf(pose.reset());
    this.#restMaterials = pose.materialValues.slice();
    this.#starts = timelines.map(({ clip, range }) => statesOf(pose.sample(clip, range.from)));

    for (const [row, { node, slot, material }] of this.#scene.animatedMaterials.entries()) {
      this.#rows.set(node < 0 ? `${material}` : `${node} ${slot}`, row);
    }
  }

  #paintsOf(node: number, mesh: number, layer: number): Map<number, Paint> {
    const { nodes, meshes, layers } = this.#scene;
    const own = nodes.materials(node);
    const paints = new Map<number, Paint>();
    for (const { slot } of meshes[mesh].parts) {
      const base = own.length > 0 ? (own[slot] ?? own[0]) : (layers[layer]?.material ?? -1);
      const row = this.#rows.get(`${node} ${slot}`) ?? this.#rows.get(`${base}`);
      if (row !== undefined && !this.#animated.has(row)) {
        this.#animated.set(row, new AnimatedMaterial(this.#scene, row, this.#restMaterials, this.#timelines));
      }
      paints.set(slot, { base, animated: this.#animated.get(row ?? -1) });
    }
    return paints;
  }

  of(node: number): NodeLooks {
    const looks = new Map<string, Look>();
    const find = (
      mesh: number,
      paints: Map<number, Paint>,
      factorsOf: (of: AnimatedMaterial) => Float32Array,
    ): Look => {
      let key = `${mesh}`;
      for (const [slot, paint] of paints) {
        const factors = paint.animated && factorsOf(paint.animated);
        if (factors) paints.set(slot, { ...paint, factors });
        key += ` ${paint.base} ${factors && factorOf(factors, "structure")}`;
      }
      if (!looks.has(key)) looks.set(key, { mesh, paints });
      return looks.get(key) as Look;
    };

    const { drawn, meshes, layers } = this.#rest;
    const mesh = meshes[node];
    const first = mesh < 0 ? undefined : find(mesh, this.#paintsOf(node, mesh, layers[node]), ({ rest }) => rest);
    const schedules = this.#timelines.map((timeline, index) => {
      const schedule: NodeLooks["schedules"][number] = { times: [], looks: [] };
      const show = (time: number, look: Look | undefined) => {
        const at = schedule.times.at(-1) === keyTime(time) ? schedule.times.length - 1 : schedule.times.length;
        schedule.times[at] = keyTime(time);
        schedule.looks[at] = look;
      };
      for (const { from, until, mesh, layer } of this.#periods(node, index)) {
        if (mesh < 0) {
          show(from, undefined);
          continue;
        }
        const paints = this.#paintsOf(node, mesh, layer);
        const times = [from];
        for (const { animated } of paints.values()) {
          const switches = animated?.curves[index].structure.times ?? [];
          for (let i = countUpTo(switches, from); switches[i] < keyTime(until); i++) times.push(switches[i]);
        }
        for (const time of times.sort((a, b) => a - b)) {
          // A key's time is rounded down, so it may lie just before its switch.
          const settled = time === from ? time : justAfter(time);
          show(
            time,
            find(mesh, new Map(paints), (animated) => animated.factorsAt(timeline, settled)),
          );
        }
      }
      return schedule;
    });
    return { looks: [...looks.values()], rest: drawn[node] ? first : undefined, schedules };
  }

  /** The stretches of a timeline's own time in which a node keeps its mesh and layer. A hidden one has no mesh. */
  #periods(node: number, index: number): { from: number; until: number; mesh: number; layer: number }[] {
    const start = this.#starts[index];
    let [drawn, mesh, layer] = [start.drawn[node] !== 0, start.meshes[node], start.layers[node]];
    const periods = [{ from: 0, until: Infinity, mesh: drawn ? mesh : -1, layer }];
    for (const { type, time, value } of this.#timelines[index].eventsByNode.get(node) ?? []) {
      if (type === "mesh") mesh = value as number;
      else if (type === "layer") layer = value as number;
      else if (type === "shown" || type === "hidden") drawn = type === "shown";
      else continue;
      const from = time - this.#timelines[index].range.from;
      if (periods[periods.length - 1].from === from) periods.pop();
      else periods[periods.length - 1].until = from;
      periods.push({ from, until: Infinity, mesh: drawn ? mesh : -1, layer });
    }
    return periods;
  }
}
