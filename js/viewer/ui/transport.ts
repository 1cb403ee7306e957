// Play, the timeline, the clock, the range, and the choice of clip and speed.
import type { Player } from "../state/player.js";
import { button, element, fill, named, setPressed, setText } from "./dom.js";
import { type NumberField, numberField } from "./fields.js";
import { brief, clock, parseTime } from "./format.js";
import { icon, iconButton } from "./icons.js";
import { createTimeline } from "./timeline.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 10, 30];

function timeField(player: Player, label: string, apply: (seconds: number) => void): NumberField {
  const advice = "Type seconds (75.5), minutes and seconds (1:15.5), or a frame (120f).";
  return numberField(label, advice, (text) => parseTime(text, player.frameRate), apply);
}

function createSteps(player: Player): HTMLElement {
  const play = button("primary play", () => player.togglePlaying());
  const back = iconButton("back", "Previous frame", () => player.step(-1), "←");
  const forward = iconButton("forward", "Next frame", () => player.step(1), "→");
  player.on("controls", () => {
    const label = player.playing ? "Pause" : "Play";
    if (play.ariaLabel !== label) named(play, label, "Space").replaceChildren(icon(player.playing ? "pause" : "play"));
    for (const control of [back, play, forward]) control.disabled = player.end <= player.start;
  });
  return element("div", "steps", back, play, forward);
}

function createClock(player: Player): HTMLElement {
  const now = timeField(player, "Go to time", (seconds) => player.pauseAt(seconds));
  const frame = numberField(
    "Go to frame",
    "Type the number of a frame.",
    (text) => (text.trim() ? Number(text.replace(/[\s,]/g, "")) : Number.NaN),
    (number) => player.pauseAt(number / player.frameRate),
  );
  const end = element("span");
  frame.input.classList.add("frame");
  player.on(["pose", "controls"], () => {
    const last = clock(player.end);
    setText(end, player.end < 60 ? `/ ${last} s` : `/ ${last}`);
    now.show(clock(player.time, player.end), last);
    // An event or a typed time can lie between two frames, and the number then says so.
    const number = player.playing ? Math.floor(player.frame) : Number(player.frame.toFixed(2));
    frame.show(String(number), String(Math.ceil(player.end * player.frameRate)));
    frame.input.title = `Go to frame (${brief(player.frameRate, 5)} a second)`;
  });
  return element("div", "clock", element("span", "", now.input, end), element("small", "", "frame", frame.input));
}

/** The row of the range's two ends, and the button that opens it. */
function createRange(player: Player): [row: HTMLElement, toggle: HTMLElement] {
  const from = timeField(player, "Range start", (seconds) => player.setRangeEnd("from", seconds));
  const to = timeField(player, "Range end", (seconds) => player.setRangeEnd("to", seconds));
  const startHere = iconButton(
    "rangeStart",
    "Start the range here",
    () => player.setRangeEnd("from", player.time),
    "I",
  );
  const endHere = iconButton("rangeEnd", "End the range here", () => player.setRangeEnd("to", player.time), "O");
  const row = element("div", "range", "From", from.input, startHere, "to", to.input, endHere);
  const setOpen = (open: boolean) => {
    row.hidden = !open;
    setPressed(toggle, open);
  };
  const toggle = iconButton("range", "Range", () => {
    setOpen(Boolean(row.hidden));
    player.setRange(undefined);
  });
  player.on("clip", () => setOpen(false));
  player.on("controls", () => {
    if (player.range) setOpen(true);
    for (const [at, field] of [from, to].entries()) field.show(clock(player.span[at], player.end), clock(player.end));
  });
  return [row, toggle];
}

function createClipList(player: Player): HTMLElement {
  const list = named(element("select", "clips"), "Clip");
  list.addEventListener("change", () => player.setClip(player.model?.clips[list.selectedIndex]));
  player.on(["clips", "clip"], () => {
    const clips = player.model?.clips ?? [];
    fill(list, [...clips.map(({ label }) => new Option(label)), new Option("Rest pose")]);
    list.selectedIndex = player.clip ? clips.indexOf(player.clip) : clips.length;
    list.classList.toggle("single", clips.length === 1 && player.clip !== undefined);
  });
  return list;
}

function createSpeedList(player: Player): HTMLElement {
  const list = named(element("select", "speed"), "Speed");
  list.addEventListener("change", () => player.setControls({ speed: Number(list.value) }));
  player.on("controls", () => {
    if (list.value === String(player.speed)) return;
    // A host may set any speed.
    const speeds = [...new Set([...SPEEDS, player.speed])].sort((a, b) => a - b);
    const options = speeds.map((speed) => new Option(`${speed}×`, String(speed)));
    fill(list, options).value = String(player.speed);
  });
  return list;
}

export function createTransport(player: Player): HTMLElement {
  const [range, rangeToggle] = createRange(player);
  const loop = iconButton("loop", "Loop", () => player.setControls({ looping: !player.looping }), "L");
  const options = element("div", "options", createClipList(player), createSpeedList(player), rangeToggle, loop);
  const parts = [createSteps(player), createTimeline(player), createClock(player), options, range];
  const transport = Object.assign(element("fieldset", "transport", ...parts), { hidden: true, ariaLabel: "Playback" });
  player.on("controls", () => setPressed(loop, player.looping));
  player.on("clips", () => {
    transport.hidden = !player.model?.clips.length;
  });
  return transport;
}
