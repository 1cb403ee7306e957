// The Scene tab's clips: play, rename, remove, add, and choose how long they are.
import type { Clip } from "rigreel";
import { type ListedClip, type Model, spanOf } from "../../js/viewer/state/model.js";
import type { Player } from "../../js/viewer/state/player.js";
import { button, element, fill, named, setPressed, setText } from "../../js/viewer/ui/dom.js";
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
  const parts = [...row.children];
  const input = named(Object.assign(element("input"), { type: "text", value: listed.label }), "Clip name");
  input.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") input.value = listed.label;
  });
  const finish = () => {
    row.replaceChildren(...parts);
    player.renameClip(listed, input.value);
  };
  // Enter and Esc take the focus away, and the field cannot be removed until that is over.
  input.addEventListener("blur", () => queueMicrotask(finish), { once: true });
  row.replaceChildren(input);
  input.focus();
  input.select();
}

function createRow(player: Player, listed: ListedClip): { listed: ListedClip; row: HTMLElement; update(): void } {
  const [start, end] = spanOf(listed.clip);
  const label = element("span");
  const choice = button("entry", () => player.setClip(listed), label, element("small", "", duration(end - start)));
  const rename = iconButton("rename", "", () => startRenaming(player, listed, row));
  const remove = iconButton("remove", "", () => player.removeClip(listed));
  const row: HTMLElement = element("div", "clip-row", choice, rename, remove);
  const update = () => {
    setText(label, listed.label);
    setPressed(choice, listed === player.clip);
    named(rename, `Rename ${listed.label}`);
    named(remove, `Remove ${listed.label}`);
  };
  return { listed, row, update };
}

function createOptions({ origin, clips, scene }: Model, opener: Opener): HTMLElement[] {
  const playsKeys = origin?.span === "keys";
  const span = switchRow("Play every key, whatever length the file declares", playsKeys, async (input) => {
    if (!(await opener.setSpan(input.checked ? "keys" : "declared"))) input.checked = playsKeys;
  });
  span.hidden = !playsKeys && !clips.some(({ clip }) => spanDiffersFromKeys(clip));
  const add = button("add", () => choose("motion"), "Add motions…");
  add.hidden = scene.isRecording;
  return [span, add];
}

export function createClipList(player: Player, opener: Opener): HTMLElement {
  const section = element("div");
  let shown: Model | undefined;
  let rows: ReturnType<typeof createRow>[] = [];
  player.on(["clips", "clip"], () => {
    const { model } = player;
    if (!model?.origin) return;
    // The press that ends a renaming may be on another row, whose click would be lost if the rows were made anew.
    const isSame = rows.length === model.clips.length && rows.every(({ listed }, at) => listed === model.clips[at]);
    if (model !== shown || !isSame) {
      shown = model;
      rows = model.clips.map((listed) => createRow(player, listed));
      const items = rows.map(({ row }) => row);
      fill(section, [...listSection("Clips", items), ...createOptions(model, opener)]);
    }
    for (const { update } of rows) update();
  });
  return section;
}
