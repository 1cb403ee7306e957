// The keyboard shortcuts. A control that has its own use for a key keeps it.
import type { Player } from "../player.js";
import type { Camera } from "../view/camera.js";
import type { Row } from "./dom.js";
import type { Notices } from "./notices.js";
import type { Panel } from "./panel.js";

const ORBIT_RADIANS = Math.PI / 18;
const ZOOM = 1.2;
/** On a slider, up and down are expected to move it. */
const SLIDER_KEYS: Record<string, string> = { arrowup: "arrowright", arrowdown: "arrowleft" };

export const SHORTCUTS: readonly Row[] = [
  ["Space", "Play or pause"],
  ["← →", "One frame; ten with Shift"],
  ["↑ ↓", "Previous or next clip"],
  ["Home, End", "Start or end of the clip"],
  ["L", "Loop"],
  ["W A S D, + −", "Orbit and zoom"],
  ["F", "Frame the selection; all with Shift"],
  ["H", "Hide or show the selection"],
  ["/", "Search the nodes"],
  ["Esc", "Cancel, or deselect"],
];

function belongsToControl({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest("dialog, select, input[type=search]") || document.querySelector(":popover-open")) return true;
  return key === " " && target.matches("button, input[type=checkbox]");
}

export function connectKeys(player: Player, camera: Camera, notices: Notices, panel: Panel): void {
  const seekPaused = (seconds: number) => {
    player.setPlaying(false);
    player.seek(seconds);
  };
  const nextClip = (by: number) => player.model?.clips[player.clip + by] && player.setClip(player.clip + by);
  const actions: Record<string, (shift: boolean) => unknown> = {
    " ": () => player.setPlaying(!player.playing),
    arrowleft: (shift) => player.step(shift ? -10 : -1),
    arrowright: (shift) => player.step(shift ? 10 : 1),
    arrowup: () => nextClip(-1),
    arrowdown: () => nextClip(1),
    home: () => seekPaused(player.start),
    end: () => seekPaused(player.end),
    l: () => player.setControls({ looping: !player.looping }),
    a: () => camera.nudge(-ORBIT_RADIANS, 0, 1),
    d: () => camera.nudge(ORBIT_RADIANS, 0, 1),
    w: () => camera.nudge(0, -ORBIT_RADIANS, 1),
    s: () => camera.nudge(0, ORBIT_RADIANS, 1),
    "+": () => camera.nudge(0, 0, 1 / ZOOM),
    "=": () => camera.nudge(0, 0, 1 / ZOOM),
    "-": () => camera.nudge(0, 0, ZOOM),
    f: (shift) => (shift || player.selected < 0 ? camera.frameAll() : camera.frameNode(player.selected)),
    h: () => {
      const { selected, model } = player;
      if (model && selected >= 0) player.setVisible("node", selected, model.hiddenNodes.has(selected));
    },
    "/": () => panel.search(),
    escape: () => notices.dismiss() || player.select(-1),
  };
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const onSlider = event.target instanceof HTMLInputElement && event.target.type === "range";
    const action = actions[(onSlider && SLIDER_KEYS[key]) || key];
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (!action || modified || event.defaultPrevented || belongsToControl(event)) return;
    event.preventDefault();
    action(event.shiftKey);
  });
  // After a click, Space should play and not press that button again. A click by key has no count and keeps the focus.
  addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && target instanceof Element) target.closest<HTMLElement>("button, input[type=checkbox]")?.blur();
  });
  let pointing = false;
  for (const type of ["pointerdown", "keydown"]) {
    const note = () => {
      pointing = type === "pointerdown";
    };
    addEventListener(type, note, { capture: true });
  }
  addEventListener("change", ({ target }) => {
    if (pointing && target instanceof HTMLSelectElement) target.blur();
  });
}
