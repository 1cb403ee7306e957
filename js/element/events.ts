// The events of <rigreel-viewer>.
import type { Player } from "../viewer/state/player.js";

export interface RigreelSelection {
  /** An index into scene.nodes. */
  readonly node: number;
  readonly name: string;
  readonly path: string;
}

/** None of them bubbles. */
export interface RigreelViewerEventMap extends Omit<HTMLElementEventMap, "select"> {
  /** The file is ready, and `scene` is set. */
  load: Event;
  /** Its `error` is a RigreelError when the file was refused. */
  error: ErrorEvent;
  /** `loaded` rises to a `total` of 1. */
  progress: ProgressEvent;
  timeupdate: Event;
  play: Event;
  pause: Event;
  /** The clip has played to its end, and does not loop. */
  ended: Event;
  /** Its `detail` is null when nothing is selected any more. */
  select: CustomEvent<RigreelSelection | null>;
}

/** @internal */
export function progressEvent(loaded: number): ProgressEvent {
  // Older browsers would round it down to a whole number.
  const event = new ProgressEvent("progress", { lengthComputable: true, total: 1 });
  return Object.defineProperty(event, "loaded", { value: loaded });
}

/** @internal Turns the player's changes into events. They come a moment later, so a listener may do anything. */
export function forwardEvents(player: Player, target: EventTarget): void {
  const send = (event: Event) => queueMicrotask(() => target.dispatchEvent(event));
  let { time, playing, selected } = player;
  player.on("pose", () => {
    if (player.model && player.time !== time) send(new Event("timeupdate"));
    time = player.time;
  });
  player.on("controls", () => {
    if (player.playing !== playing) send(new Event(player.playing ? "play" : "pause"));
    playing = player.playing;
  });
  player.on("ended", () => send(new Event("ended")));
  player.on("selection", () => {
    if (player.selected === selected) return;
    selected = player.selected;
    const { model } = player;
    const nodes = selected < 0 ? undefined : model?.scene.nodes;
    const detail = nodes ? { node: selected, name: nodes.names[selected], path: nodes.path(selected) } : null;
    queueMicrotask(() => {
      // A node means nothing once its file has gone.
      if (!detail || model === player.model) target.dispatchEvent(new CustomEvent("select", { detail }));
    });
  });
}
