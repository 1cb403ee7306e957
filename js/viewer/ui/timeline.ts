// The time slider, with the range that plays and the selected node's events.
import type { Player } from "../state/player.js";
import { element, fill, named } from "./dom.js";
import { iconButton } from "./icons.js";

/** Events nearer than this share of the slider get one mark: about a pixel, however many there are. */
const MARK_SPACING = 1 / 500;

function createSlider(player: Player): HTMLInputElement {
  const slider = named(Object.assign(element("input"), { type: "range", step: "any", max: "0" }), "Time");
  slider.removeAttribute("title");
  slider.addEventListener("input", () => player.seek(player.nearestFrame(slider.valueAsNumber)));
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
  return slider;
}

export function createTimeline(player: Player): HTMLElement {
  const slider = createSlider(player);
  const [band, marks] = [element("div", "band"), element("div", "marks")];
  const previous = iconButton("previousEvent", "Previous event", () => player.stepEvent(-1), "[");
  const next = iconButton("nextEvent", "Next event", () => player.stepEvent(1), "]");
  const share = (seconds: number) => (seconds - player.start) / (player.end - player.start) || 0;

  player.on("clip", () => {
    Object.assign(slider, { min: player.start, max: player.end, disabled: player.end <= player.start });
  });
  player.on("controls", () => {
    const [from, to] = player.span.map(share);
    band.hidden = !player.range;
    Object.assign(band.style, { left: `${from * 100}%`, right: `${(1 - to) * 100}%` });
  });
  player.on(["clip", "selection"], () => {
    const places = new Map(player.events.map(({ time, type }) => [Math.round(share(time) / MARK_SPACING), type]));
    const made = Array.from(places, ([place, type]) => {
      const mark = element("i", type);
      mark.style.left = `${place * MARK_SPACING * 100}%`;
      return mark;
    });
    fill(marks, made);
    previous.hidden = next.hidden = made.length === 0;
  });
  player.on(["pose", "selection"], () => {
    slider.value = String(player.time);
    slider.style.setProperty("--played", String(share(player.time)));
    slider.setAttribute("aria-valuetext", `${player.time.toFixed(2)} seconds`);
    // Unlike `disabled`, this lets a button keep the focus at the last event.
    previous.setAttribute("aria-disabled", String(!player.nextEvent(-1)));
    next.setAttribute("aria-disabled", String(!player.nextEvent(1)));
  });
  const track = element("div", "track", element("div", "under", band, marks), slider);
  return element("div", "timeline", previous, track, next);
}
