// The stays of loads: from when to when each is drawn, and how far it travels meanwhile.
import type { Clip, Pose, SceneEvent } from "rigreel";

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
  clip: Clip;
  nodes: Iterable<number>;
  events: readonly SceneEvent[];
  from: number;
  to: number;
  /** How often positions are read, besides at each event. */
  fps: number;
}

/** Reads one pose at a time, in order of time, so that memory does not grow with the number of frames. */
export function measureStays(pose: Pose, survey: Survey, advance: (share: number) => void): Stay[] {
  const { clip, events, from, to, fps } = survey;
  const { worldMatrices, drawn } = pose;
  const stays: Stay[] = [];
  const open = new Map<number, Stay>();
  const places = new Float32Array(3 * drawn.length);

  const measure = (stay: Stay): void => {
    let squares = 0;
    for (let axis = 0; axis < 3; axis++) {
      const place = worldMatrices[16 * stay.node + 12 + axis];
      squares += (place - places[3 * stay.node + axis]) ** 2;
      places[3 * stay.node + axis] = place;
    }
    stay.distance += Math.sqrt(squares);
  };
  const begin = (node: number, time: number, appeared: boolean): void => {
    const stay = { node, from: time, to, distance: 0, appeared, disappeared: false };
    places.set(worldMatrices.subarray(16 * node + 12, 16 * node + 15), 3 * node);
    stays.push(stay);
    open.set(node, stay);
  };
  let frame = 1;
  const measureFramesBefore = (time: number): void => {
    for (; from + frame / fps < time; frame++) {
      advance(1 / ((to - from) * fps));
      if (open.size === 0) continue;
      pose.sample(clip, from + frame / fps);
      open.forEach(measure);
    }
  };

  pose.sample(clip, from);
  for (const node of survey.nodes) if (drawn[node]) begin(node, from, false);
  for (const { time, node, type } of events) {
    const lastMoment = time - LAST_MOMENT_SECONDS;
    measureFramesBefore(lastMoment);
    const stay = open.get(node);
    pose.sample(clip, type === "hidden" ? Math.max(lastMoment, stay?.from ?? from) : time);
    if (stay) measure(stay);
    if (type === "shown" && stay) stay.appeared = true;
    else if (type === "shown") begin(node, time, true);
    if (type === "hidden" && stay) {
      Object.assign(stay, { to: time, disappeared: true });
      open.delete(node);
    }
  }
  measureFramesBefore(to);
  pose.sample(clip, to);
  open.forEach(measure);
  return stays;
}
