// scene.events(): what happened in a clip, and exactly when.
import type { ClipReference, Pose, Scene } from "../api.js";
import { checkFinite, checkType } from "../checks.js";
import { stringAt } from "../load/decode.js";
import { addressOf } from "../memory.js";
import type { Model } from "../model.js";
import { findNode } from "../nodes.js";
import type { NodeReference } from "../paths.js";
import type { Clip } from "../types.js";
import { Hierarchy } from "./hierarchy.js";
import { listSwitches } from "./switches.js";

export interface SceneEvent {
  /** In the clip's time. A pose sampled at this time is the first to show the change. */
  time: number;
  node: number;
  /** "shown" and "hidden" follow pose.drawn, so an ancestor's deletion counts. */
  type: "shown" | "hidden" | "parent" | "mesh" | "layer" | "userData";
  /** The index of the new parent, mesh or layer, -1 for none; or the new user data, if there is any. */
  value?: number | string;
}

export interface EventOptions {
  /** Every node by default. */
  nodes?: ArrayLike<NodeReference>;
  /** Both ends count; 0 and the clip's duration by default. The pose at time 0 is the beginning, and no event. */
  from?: number;
  to?: number;
}

/** An event at `from` shows against the state this many seconds earlier. Any lead would do that rounding keeps. */
const LEAD_SECONDS = 1e-3;

function declaredParents(model: Model): Int32Array {
  const scene = addressOf(model.block, model.home);
  return new Int32Array(model.nodes.count).map((_, node) => model.home.heap.wasm.declaredParent(scene, node));
}

function eventsAfter(model: Model, clip: Clip, pose: Pose, from: number, to: number): SceneEvent[] {
  const switches = listSwitches(model, clip, pose, from, to);
  const parents = declaredParents(model);
  let next = 0;
  for (; switches[next]?.time === from; next++) {
    if (switches[next].name === "parent") parents[switches[next].node] = switches[next].value;
  }
  const hierarchy = new Hierarchy(pose.sample(clip, from), parents);
  const events: SceneEvent[] = [];
  while (next < switches.length) {
    const { time } = switches[next];
    const others: SceneEvent[] = [];
    for (; switches[next]?.time === time; next++) {
      const { name, node, value } = switches[next];
      if (name === "mesh" || name === "layer") others.push({ time, node, type: name, value });
      else if (name === "userData") others.push({ time, node, type: name, value: stringAt(model.data.strings, value) });
      else hierarchy.set(name, node, value);
    }
    const handedOver = hierarchy
      .settleParents(() => pose.sample(clip, time))
      .map((node): SceneEvent => ({ time, node, type: "parent", value: hierarchy.parents[node] }));
    const toggled = hierarchy
      .settleDrawn()
      .map((node): SceneEvent => ({ time, node, type: hierarchy.drawn[node] ? "shown" : "hidden" }));
    for (const event of [...handedOver, ...others, ...toggled].sort((a, b) => a.node - b.node)) events.push(event);
  }
  return events;
}

/** @internal */
export function listEvents(scene: Scene, model: Model, reference: ClipReference, options: EventOptions): SceneEvent[] {
  checkType("options", options, "object");
  const clip = model.findClip(reference);
  const { from = 0, to = Math.max(clip.duration, from), nodes } = options;
  checkFinite("from", from);
  checkFinite("to", to);
  if (to < from) throw new RangeError(`to must not be before from, got ${to} and ${from}`);
  if (nodes !== undefined) checkType("nodes", nodes, "object");
  const wanted = nodes && new Set(Array.from(nodes, (node) => findNode(model.nodes, node)));
  const pose = scene.createPose();
  try {
    // A trimmed clip holds still outside its own span.
    const isTrimmed = model.record(clip).recipe.part !== undefined;
    const begin = from < 0 && !isTrimmed ? from - LEAD_SECONDS : Math.max(from - LEAD_SECONDS, 0);
    const end = isTrimmed ? Math.min(to, clip.duration) : to;
    const events = begin < end ? eventsAfter(model, clip, pose, begin, end) : [];
    return events.filter(({ time, node }) => time >= from && (wanted?.has(node) ?? true));
  } finally {
    pose.dispose();
  }
}
