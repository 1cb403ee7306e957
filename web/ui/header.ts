// The top bar, and dropping files on the page.
import type { Player } from "../../js/viewer/state/player.js";
import { button, setPressed } from "../../js/viewer/ui/dom.js";
import { type IconName, icon } from "../../js/viewer/ui/icons.js";
import { chosenFiles, droppedFiles } from "../files/dropped.js";
import { modelsAmong } from "../files/local.js";
import { isSample, SAMPLES } from "../files/samples.js";
import type { Opener } from "../opener.js";
import { byId, onClick } from "./dom.js";
import { choose } from "./missing.js";
import type { Notices } from "./notices.js";

/** Draws the icons that the page's markup asks for. */
export function drawIcons(): void {
  for (const holder of document.querySelectorAll<HTMLElement>("[data-icon]")) {
    icon(holder.dataset.icon as IconName, holder);
  }
}

export function connectBar(player: Player): void {
  for (const menu of document.querySelectorAll<HTMLElement>(".menu")) {
    menu.addEventListener("click", ({ target }) => (target as Element).closest("button") && menu.hidePopover());
  }
  player.on("model", () => {
    const name = player.model?.origin ? player.model.name : `${player.model?.name} (snapshot)`;
    byId("title").textContent = byId("title").title = name;
    document.title = `${name} – rigreel`;
  });
}

export function connectOpening(player: Player, opener: Opener, notices: Notices): void {
  byId("samples").hidden = SAMPLES.length === 0;
  player.on("model", () => {
    byId("hint").hidden = !isSample(player.model);
    byId<HTMLButtonElement>("open-motion").disabled = !player.model?.origin;
  });
  for (const sample of SAMPLES) {
    byId("sample-items").append(button("", () => opener.open(sample), `Sample: ${sample.label}`));
    const choice = byId("samples").appendChild(button("", () => opener.open(sample), sample.label));
    choice.title = `Open the sample ${sample.name}`;
    player.on("model", () => setPressed(choice, player.model?.origin?.input === sample));
  }
  for (const kind of ["file", "folder", "motion"] as const) {
    const input = byId<HTMLInputElement>(`${kind}-input`);
    onClick(`open-${kind}`, () => choose(kind));
    input.addEventListener("change", () => {
      const files = chosenFiles(input.files ?? []);
      const models = modelsAmong(files);
      // Otherwise choosing the same file again, after a new export, would do nothing.
      input.value = "";
      if (files.length === 0) return;
      if (kind !== "motion") opener.openFiles(files);
      else if (models.length > 0) opener.addClips(models);
      else notices.fail("Nothing to add", "Choose FBX, glTF or BVH files that hold motion.");
    });
  }
}

export function connectDropping(opener: Opener, notices: Notices): void {
  const target = byId("drop");
  let depth = 0;
  const onDrag = (type: "dragenter" | "dragover" | "dragleave" | "drop", handle: (data: DataTransfer) => void) =>
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      handle(event.dataTransfer);
      target.hidden = depth <= 0;
    });
  // Entering a child comes before leaving its parent.
  onDrag("dragenter", () => depth++);
  onDrag("dragleave", () => {
    depth = Math.max(0, depth - 1);
  });
  onDrag("dragover", (data) => {
    data.dropEffect = "copy";
  });
  onDrag("drop", (data) => {
    depth = 0;
    // Listing a large folder takes a while.
    notices.track("Reading", "the folder", "Could not read the folder", async ({ signal }) => {
      const files = await droppedFiles(data);
      if (!signal.aborted) opener.openFiles(files);
    });
  });
}
