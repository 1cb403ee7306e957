// Tells of the images and other files that a model lacks, and offers a way to supply them.
import { isImageName } from "../../js/images/names.js";
import type { Model } from "../../js/viewer/state/model.js";
import { count, some } from "../../js/viewer/ui/format.js";
import { byId } from "./dom.js";
import type { Notices } from "./notices.js";

/** Opens the browser's dialog. */
export function choose(kind: "file" | "folder" | "motion"): void {
  byId(`${kind}-input`).click();
}

export function tellOfMissing({ name, origin, playback }: Model, notices: Notices): void {
  const names = [...new Set(origin?.missing.map((path) => path.split(/[\\/]/).pop() ?? path))];
  const folder = { label: "Choose a folder…", run: () => choose("folder") };
  if (names.length > 0 && /^model\.demo3dx$/i.test(name)) {
    const text = `${name} is one file of a project, whose meshes, images and layers lie beside it. Open its whole folder.`;
    notices.tell([text], { actions: [folder] });
    return;
  }
  const broken = playback.warnings.filter(({ code }) => code === "IMAGE_UNDECODABLE").length;
  const kind = names.every(isImageName) ? "image" : "file";
  const lines = [
    ...(names.length > 0 ? [`${count(names.length, `${kind} is`, `${kind}s are`)} missing: ${some(names)}.`] : []),
    ...(broken > 0 ? [`${count(broken, "image")} could not be read.`] : []),
  ];
  const files = { label: "Choose files…", run: () => choose("file") };
  if (lines.length > 0) notices.tell(lines, { actions: [files, folder] });
}
