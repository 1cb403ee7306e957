// The keyboard shortcuts. A control that has its own use for a key keeps it.
import type { Player } from "../state/player.js";
import type { Camera } from "../view/camera.js";

const ORBIT_RADIANS = Math.PI / 18;
const ZOOM = 1.2;
/** On a slider, up and down are expected to move it. */
const SLIDER_KEYS: Record<string, string> = { arrowup: "arrowright", arrowdown: "arrowleft" };

/** By the key's name in lower case. One that gives false leaves the key to the page. */
export type KeyActions = Record<string, (shift: boolean) => unknown>;

export function viewerKeys(player: Player, camera: Camera): KeyActions {
  const nextClip = (by: number) => {
    const clips = player.model?.clips ?? [];
    const clip = clips[(player.clip ? clips.indexOf(player.clip) : clips.length) + by];
    if (clip) player.setClip(clip);
  };
  return {
    " ": () => player.togglePlaying(),
    arrowleft: (shift) => player.step(shift ? -10 : -1),
    arrowright: (shift) => player.step(shift ? 10 : 1),
    ",": () => player.step(-1),
    ".": () => player.step(1),
    "[": () => player.stepEvent(-1),
    "]": () => player.stepEvent(1),
    arrowup: () => nextClip(-1),
    arrowdown: () => nextClip(1),
    home: () => player.pauseAt(player.span[0]),
    end: () => player.pauseAt(player.span[1]),
    l: () => player.setControls({ looping: !player.looping }),
    a: () => camera.nudge(-ORBIT_RADIANS, 0, 1),
    d: () => camera.nudge(ORBIT_RADIANS, 0, 1),
    w: () => camera.nudge(0, -ORBIT_RADIANS, 1),
    s: () => camera.nudge(0, ORBIT_RADIANS, 1),
    "+": () => camera.nudge(0, 0, 1 / ZOOM),
    "=": () => camera.nudge(0, 0, 1 / ZOOM),
    "-": () => camera.nudge(0, 0, ZOOM),
    f: (shift) => (shift ? camera.frameAll() : camera.frameSelection()),
    escape: () => (player.anchors ? player.setAnchors(undefined) : player.selected >= 0 && player.select(-1)),
  };
}

/** Keys reach `actions` from anywhere in `scope`. `release` takes the focus from a control that has done its work. */
export function connectKeys(scope: HTMLElement, actions: KeyActions, release: (control: HTMLElement) => void): void {
  scope.addEventListener("keydown", (event) => {
    const target = event.target as HTMLElement;
    const key = event.key.toLowerCase();
    // Many keyboards need AltGr, which Windows reports as Ctrl and Alt, for the square brackets.
    const modified = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    const inPopup = target.closest("dialog") || scope.querySelector(":popover-open");
    if (modified || inPopup || event.defaultPrevented) return;
    if (target.matches("select, input[type=search], input[type=text]")) {
      if (key !== "escape" && (key !== "enter" || target.matches("select"))) return;
      release(target);
      return event.preventDefault();
    }
    if (key === " " && target.matches("button, input[type=checkbox]")) return;
    const action = actions[(target.matches("input[type=range]") && SLIDER_KEYS[key]) || key];
    if (action && action(event.shiftKey) !== false) event.preventDefault();
  });
  // After a click, Space should play and not press that button again. A click by key has no count and keeps the focus.
  scope.addEventListener("click", (event) => {
    // Its icon may have been replaced by now, so the event's target is no guide.
    const control = event.composedPath().find((each) => (each as Element).matches?.("button, input[type=checkbox]"));
    if (event.detail > 0 && control instanceof HTMLElement && control.matches(":focus")) release(control);
  });
  let pointing = false;
  for (const type of ["pointerdown", "keydown"]) {
    const note = () => {
      pointing = type === "pointerdown";
    };
    scope.addEventListener(type, note, { capture: true });
  }
  scope.addEventListener("change", ({ target }) => {
    if (pointing && target instanceof HTMLSelectElement) release(target);
  });
}
