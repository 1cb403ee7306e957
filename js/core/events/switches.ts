// Lists the changes that a clip makes to single nodes, before the hierarchy has its say.
import type { Pose } from "../api.js";
import { rr_switch_reading } from "../generated/shared.js";
import { readCString } from "../load/decode.js";
import { addressOf } from "../memory.js";
import type { Model } from "../model.js";
import type { Clip } from "../types.js";

/** As src/play/read/events.c names them. */
export type SwitchName = "parent" | "mesh" | "layer" | "userData" | "visible" | "deleted";

export interface Switch {
  /** In the clip's time. */
  time: number;
  node: number;
  name: SwitchName;
  /** An index, a flag or a string's id. */
  value: number;
}

/** Between its keys a sliding curve is looked at this often each second: several times in a frame of any usual rate. */
const PROBES_PER_SECOND = 240;
/** Over an hour of such probes. A longer span gets them further apart. */
const MOST_PROBES = 1e6;

/** The first time of the clip that is not before the file's `time`; a subtraction alone can round to one that is. */
function clipTime(time: number, start: number): number {
  const seconds = time - start;
  return start + seconds < time ? seconds + Math.abs(seconds) * Number.EPSILON : seconds;
}

/** Only visibility can follow a curve that does more than step. Such a curve is probed, and each change is bisected. */
function probeVisibility(pose: Pose, clip: Clip, nodes: Set<number>, from: number, to: number): Switch[] {
  const count = Math.min(Math.ceil((to - from) * PROBES_PER_SECOND), MOST_PROBES);
  const times = new Set(Array.from({ length: count }, (_, i) => to - ((to - from) * i) / count));
  for (const { target, times: keys } of clip.tracks) {
    if (target.kind !== "node" || !nodes.has(target.index)) continue;
    for (const time of keys) if (time > from && time < to) times.add(time);
  }
  const switches: Switch[] = [];
  const visible = pose.sample(clip, from).visible.slice();
  let previous = from;
  for (const time of Float64Array.from(times).sort()) {
    pose.sample(clip, time);
    for (const node of [...nodes].filter((each) => pose.visible[each] !== visible[each])) {
      let [before, after] = [previous, time];
      for (let middle = (before + after) / 2; before < middle && middle < after; middle = (before + after) / 2) {
        if (pose.sample(clip, middle).visible[node] === visible[node]) before = middle;
        else after = middle;
      }
      visible[node] ^= 1;
      switches.push({ time: after, node, name: "visible", value: visible[node] });
    }
    previous = time;
  }
  return switches;
}

/** In order of time: each driven switch's value at `from`, and then each change up to `to`. */
export function listSwitches(model: Model, clip: Clip, pose: Pose, from: number, to: number): Switch[] {
  const { clip: index, transfer } = model.record(clip).recipe;
  const block = transfer?.block ?? model.block;
  // Of another scene's switches, at most the visibility is carried over.
  const targets = transfer && new Map(Array.from(transfer.sources, (source, node) => [source, node]));
  const switches: Switch[] = [];
  const sliding = new Set<number>();
  const lease = model.owner.lease([block], rr_switch_reading.sizeof);
  try {
    const { wasm, buffer, bytes } = lease.heap;
    const scene = addressOf(block, lease);
    const reading = new DataView(buffer, lease.address);
    const read = (field: "node" | "value" | "until"): number => reading.getFloat64(rr_switch_reading[field], true);
    for (let driver = wasm.driverCount(scene, index) - 1; driver >= 0; driver--) {
      const address = wasm.readSwitch(scene, index, driver, clip.start + from, lease.address);
      if (!address) continue;
      const name = readCString(bytes, address) as SwitchName;
      const node = targets ? targets.get(read("node")) : read("node");
      if (node === undefined || (targets && name !== "visible")) continue;
      const first = switches.length;
      for (let time = from; time <= to; ) {
        if (switches.length === first || read("value") !== switches[switches.length - 1].value) {
          switches.push({ time, node, name, value: read("value") });
        }
        time = clipTime(read("until"), clip.start);
        if (time <= to) wasm.readSwitch(scene, index, driver, read("until"), lease.address);
      }
      if (name === "visible" && Number.isNaN(read("until"))) {
        switches.length = first;
        sliding.add(node);
      }
    }
  } finally {
    model.owner.release(lease);
  }
  const probed = sliding.size > 0 ? probeVisibility(pose, clip, sliding, from, to) : [];
  const sorted = switches.concat(probed).sort((a, b) => a.time - b.time);
  return transfer ? sorted.filter(({ time, node, value }) => pose.sample(clip, time).visible[node] === value) : sorted;
}
