// Play, the time slider, and the choice of clip and speed.
import type { Player } from "../player.js";
import { byId, fill, onClick, setPressed, setText } from "./dom.js";
import { clock, count } from "./format.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 10, 30];

export function connectTransport(player: Player): void {
  const slider = byId<HTMLInputElement>("time");
  const clips = byId<HTMLSelectElement>("clip");
  const speeds = byId<HTMLSelectElement>("speed");
  const [now, frame] = [byId("now"), byId("frame-number")];
  const play = onClick("play", () => player.setPlaying(!player.playing));
  const loop = onClick("loop", () => player.setControls({ looping: !player.looping }));
  const steps = [onClick("back", () => player.step(-1)), onClick("forward", () => player.step(1))];

  speeds.append(...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed))));
  speeds.addEventListener("change", () => player.setControls({ speed: Number(speeds.value) }));
  clips.addEventListener("change", () => player.setClip(Number(clips.value)));
  slider.addEventListener("input", () => player.seek(slider.valueAsNumber));
  // The clock waits while the thumb is held.
  slider.addEventListener("pointerdown", () => {
    if (!player.playing) return;
    const held = new AbortController();
    const release = () => {
      held.abort();
      player.setPlaying(player.time < player.end);
    };
    player.setPlaying(false);
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, { signal: held.signal });
  });

  player.on("clip", () => {
    const options = (player.model?.clips ?? []).map(({ label }, index) => new Option(label, String(index)));
    byId("transport").hidden = options.length === 0;
    fill(clips, [...options, new Option("Rest pose", "-1")]).value = String(player.clip);
    slider.min = String(player.start);
    slider.max = String(player.end);
    for (const control of [slider, play, ...steps]) control.disabled = player.end <= player.start;
    const end = clock(player.end);
    setText(byId("end"), player.end < 60 ? `${end} s` : end);
    // Or the slider would shift whenever the time gains a digit.
    now.style.minWidth = `${end.length - 0.5}ch`;
  });
  player.on("controls", () => {
    play.setAttribute("aria-label", player.playing ? "Pause" : "Play");
    setPressed(loop, player.looping);
    speeds.value = String(player.speed);
  });
  player.on("pose", () => {
    slider.value = String(player.time);
    slider.style.setProperty("--played", String((player.time - player.start) / (player.end - player.start) || 0));
    slider.setAttribute("aria-valuetext", `${player.time.toFixed(2)} seconds`);
    setText(now, clock(player.time, player.end));
    setText(frame, `frame ${count(player.frame)}`);
  });
}
