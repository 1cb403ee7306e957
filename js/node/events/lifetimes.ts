// The stays of loads: from when to when each is drawn, and how far it travels meanwhile.
import type { SceneEvent } from "rigreel";
import { byTime, type Locator } from "./locator.js";

/** A load is measured this long before it goes, since it may be sent back to its source in the same instant. */
const LAST_MOMENT_SECONDS = 1e-6;

export interface Stay {
  node: number;
  from: number;
  to: number;
  distance: number;
  /** False where the stay is cut off by the start or the end of the time that was looked at. */
  appeared: boolean;
  disappeared: boolean;
}

export interface Survey {
  /** The loads that are drawn at `from`. */
  present: readonly number[];
  events: readonly SceneEvent[];
  from: number;
  to: number;
  /** How often positions are read, besides at each event. */
  fps: number;
}

/** A stay that has not ended, and where its load was last seen. */
interface OpenStay {
  stay: Stay;
  place: Float32Array | undefined;
}

/** Reads positions in order of time and keeps only the last, so that memory does not grow with the number of frames. */
export function measureStays(locator: Locator, survey: Survey, advance: (share: number) => void): Stay[] {
  const { present, events, from, to, fps } = survey;
  const stays: Stay[] = [];
  const open = new Map<number, OpenStay>();

  const begin = (node: number, time: number): void => {
    const stay = { node, from: time, to, distance: 0, appeared: false, disappeared: false };
    stays.push(stay);
    open.set(node, { stay, place: undefined });
  };
  /** Adds the way since each load was last seen. */
  const measure = (nodes: readonly number[], time: number): void => {
    const positions = locator.positionsAt(nodes, time);
    for (let i = 0; i < nodes.length; i++) {
      const load = open.get(nodes[i]) as OpenStay;
      load.place ??= positions.slice(3 * i, 3 * i + 3);
      let squares = 0;
      for (let axis = 0; axis < 3; axis++) {
        squares += (positions[3 * i + axis] - load.place[axis]) ** 2;
        load.place[axis] = positions[3 * i + axis];
      }
      load.stay.distance += Math.sqrt(squares);
    }
  };
  let frame = 1;
  const measureFramesBefore = (time: number): void => {
    for (; from + frame / fps < time; frame++) {
      advance(1 / ((to - from) * fps));
      measure([...open.keys()], from + frame / fps);
    }
  };

  for (const node of present) begin(node, from);
  measure(present, from);
  let previous = from;
  for (const [time, group] of byTime(events)) {
    const lastMoment = Math.max(time - LAST_MOMENT_SECONDS, previous);
    measureFramesBefore(lastMoment);
    const nodesOf = (wanted: SceneEvent["type"]) => group.filter(({ type }) => type === wanted).map(({ node }) => node);
    const leaving = nodesOf("hidden").filter((node) => open.has(node));
    measure(leaving, lastMoment);
    for (const node of leaving) {
      Object.assign((open.get(node) as OpenStay).stay, { to: time, disappeared: true });
      open.delete(node);
    }
    for (const node of nodesOf("shown")) {
      // One that appears exactly at `from` is among those present.
      if (!open.has(node)) begin(node, time);
      (open.get(node) as OpenStay).stay.appeared = true;
    }
    const staying = group.map(({ node }) => node).filter((node) => open.has(node));
    measure(staying, time);
    previous = time;
  }
  measureFramesBefore(to);
  measure([...open.keys()], to);
  return stays;
}
