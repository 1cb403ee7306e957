// The Scene tab's clips: play, rename, remove, add, and choose how long they are.
import type { Clip } from "rigreel";
import { type ListedClip, spanOf } from "../../js/viewer/state/model.js";
import type { Player } from "../../js/viewer/state/player.js";
import { button, element, fill, named, setPressed } from "../../js/viewer/ui/dom.js";
import { duration } from "../../js/viewer/ui/format.js";
import { iconButton } from "../../js/viewer/ui/icons.js";
import type { Opener } from "../opener.js";
import { listSection, switchRow } from "./dom.js";
import { choose } from "./missing.js";

/** Exporters round a declared span to whole frames. */
const SAME_SPAN_SECONDS = 0.05;

function spanDiffersFromKeys({ duration, keyRange: [first, last] }: Clip): boolean {
  return last > first && Math.max(Math.abs(first), Math.abs(last - duration)) > SAME_SPAN_SECONDS;
}

function startRenaming(player: Player, listed: ListedClip, row: HTMLElement): void {
  const input = named(Object.assign(element("input"), { type: "text", value: listed.label }), "Clip name");
  input.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") input.value = listed.label;
  });
  // Enter and Esc take the focus away. The list is then drawn anew, which must wait until that is over.
  input.addEventListener("blur", () => queueMicrotask(() => player.renameClip(listed, input.value)), { once: true });
  row.replaceChildren(input);
  input.focus();
  input.select();
}

export function createClipList(player: Player, opener: Opener): HTMLElement {
  const section = element("div");
  let choices = new Map<ListedClip, HTMLElement>();
  const createRow = (listed: ListedClip, choice: HTMLElement) => {
    const rename = iconButton("rename", `Rename ${listed.label}`, () => startRenaming(player, listed, row));
    const remove = iconButton("remove", `Remove ${listed.label}`, () => player.removeClip(listed));
    const row: HTMLElement = element("div", "clip-row", choice, rename, remove);
    return row;
  };
  const createChoice = (listed: ListedClip) => {
    const [start, end] = spanOf(listed.clip);
    const length = element("small", "", duration(end - start));
    return button("entry", () => player.setClip(listed), element("span", "", listed.label), length);
  };
  player.on("clips", () => {
    const { model } = player;
    if (!model?.origin) return;
    const playsKeys = model.origin.span === "keys";
    const span = switchRow("Play every key, whatever length the file declares", playsKeys, async (input) => {
      if (!(await opener.setSpan(input.checked ? "keys" : "declared"))) input.checked = playsKeys;
    });
    span.hidden = !playsKeys && !model.clips.some(({ clip }) => spanDiffersFromKeys(clip));
    const add = button("add", () => choose("motion"), "Add motions…");
    add.hidden = model.scene.isRecording;
    choices = new Map(model.clips.map((listed) => [listed, createChoice(listed)]));
    const rows = Array.from(choices, ([listed, choice]) => createRow(listed, choice));
    fill(section, [...listSection("Clips", rows), span, add]);
  });
  player.on(["clips", "clip"], () => {
    for (const [listed, choice] of choices) setPressed(choice, listed === player.clip);
  });
  return section;
}
