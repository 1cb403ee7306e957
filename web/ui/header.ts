// The top bar, and dropping files on the page.
import { chosenFiles, droppedFiles } from "../files/dropped.js";
import { isEmbedded, readEmbedded } from "../files/embedded.js";
import type { Input } from "../files/input.js";
import { playablePage, snapshotPage } from "../files/saved.js";
import type { Opener } from "../opener.js";
import type { Player } from "../player.js";
import type { Camera } from "../view/camera.js";
import { breathe, button, byId, element, onClick, setPressed } from "./dom.js";
import type { Notices } from "./notices.js";

/** Long enough for the browser to have started reading the address. */
const DOWNLOAD_MILLISECONDS = 60_000;

export const SAMPLES = [
  { label: "Character", name: "character.fbx" },
  { label: "Warehouse", name: "warehouse.raw3d" },
]
  .filter(({ name }) => isEmbedded(name))
  .map(({ label, name }): Input & { label: string } => ({
    label,
    name,
    read: () => readEmbedded(name),
    find: async () => undefined,
  }));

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

export function connectOpening(player: Player, opener: Opener): void {
  byId("samples").hidden = SAMPLES.length === 0;
  player.on("model", () => {
    byId("hint").hidden = !SAMPLES.some((sample) => sample === player.model?.origin?.input);
  });
  for (const sample of SAMPLES) {
    byId("sample-items").append(button("", () => opener.open(sample), `Sample: ${sample.label}`));
    const choice = byId("samples").appendChild(button("", () => opener.open(sample), sample.label));
    choice.title = `Open the sample ${sample.name}`;
    player.on("model", () => setPressed(choice, player.model?.origin?.input === sample));
  }
  for (const [item, id] of [
    ["open-files", "file-input"],
    ["open-folder", "folder-input"],
  ]) {
    const input = byId<HTMLInputElement>(id);
    onClick(item, () => input.click());
    input.addEventListener("change", () => {
      const files = chosenFiles(input.files ?? []);
      // Otherwise choosing the same file again, after a new export, would do nothing.
      input.value = "";
      if (files.length > 0) opener.openFiles(files);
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
    droppedFiles(data).then(
      (files) => opener.openFiles(files),
      (error) => notices.fail("Could not read the folder", error),
    );
  });
}

export function connectSaving(player: Player, camera: Camera, notices: Notices): void {
  const save = (snapshot: boolean) => {
    const { model } = player;
    if (!model) return;
    const name = `${model.name.replace(/\.\w+$/, "")}${snapshot ? "-snapshot" : ""}.html`;
    notices.track(`Saving ${name}`, `Could not save ${name}`, async ({ signal }) => {
      await breathe();
      const page =
        snapshot || !model.origin
          ? await snapshotPage(player, model, camera.viewpoint)
          : await playablePage(player, model, model.origin, camera.automatic ? undefined : camera.viewpoint);
      signal.throwIfAborted();
      const link = Object.assign(element("a"), { href: URL.createObjectURL(page), download: name });
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MILLISECONDS);
    });
  };
  const whole = onClick("save-whole", () => save(false));
  onClick("save-snapshot", () => save(true));
  player.on("model", () => {
    byId<HTMLButtonElement>("save").disabled = false;
    whole.disabled = !player.model?.origin;
  });
}
