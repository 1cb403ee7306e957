// The times at which a clip is sampled.
import type { Clip } from "rigreel";
import { rangeIn } from "../selection.js";
import type { SampleSettings } from "./command.js";

/** An end this close to a frame, in frames, is that frame, as in bake(). */
const FRAME_TOLERANCE = 1e-3;
/** FBX counts time in ticks, so its end can miss a frame by this many seconds. */
const TICK_TOLERANCE = 1e-8;
const MOST_FRAMES = 2 ** 32;

/** The frames of one clip, or the one frame of the rest pose. */
export interface Take {
  clip: Clip | undefined;
  label: string;
  frameCount: number;
  timeAt(frame: number): number;
}

export const REST_TAKE: Take = { clip: undefined, label: "", frameCount: 1, timeAt: () => 0 };

export function planTake(clip: Clip, label: string, fps: number, settings: SampleSettings): Take {
  const { times, uniform } = settings;
  if (times) return { clip, label, frameCount: times.length, timeAt: (frame) => times[frame] };
  const { from, to } = rangeIn(clip, settings);
  const frames = (to - from) * fps;
  const last = uniform
    ? Math.floor(frames + FRAME_TOLERANCE)
    : Math.max(Math.ceil(frames - FRAME_TOLERANCE), to > from ? 1 : 0);
  if (!(last < MOST_FRAMES)) throw new Error(`${to - from} s at ${fps} fps is too many frames. Use --fps or --to.`);
  const onFrame = uniform || (settings.to === undefined && Math.abs(from + last / fps - to) < TICK_TOLERANCE);
  const timeAt = (frame: number): number => (frame < last || onFrame ? from + frame / fps : to);
  return { clip, label, frameCount: last + 1, timeAt };
}
