// Tells of the images and other files that a model lacks, and offers a way to supply them.
import { isImageName } from "../../js/images/names.js";
import type { Model } from "../../js/viewer/state/model.js";
import { count, some } from "../../js/viewer/ui/format.js";
import type { LocalFile } from "../files/dropped.js";
import { matchPaths, nameOf } from "../files/local.js";
import { byId } from "./dom.js";
import type { Notices } from "./notices.js";

/** Opens the browser's dialog. */
export function choose(kind: "file" | "folder" | "motion"): void {
  byId(`${kind}-input`).click();
}

/** A project's folder is asked for this, but need not have it. */
const THUMBNAIL = "Thumbnail.png";

export function missingNames({ origin, scene }: Model): string[] {
  const needed = origin?.missing.filter(
    (path) => path !== THUMBNAIL || scene.textures.some((each) => each.path === path),
  );
  return [...new Set(needed?.map((path) => path.split(/[\\/]/).pop() ?? path))];
}

/** Tells of dropped images that changed nothing. */
export function tellOfUnused({ name, scene }: Model, images: readonly LocalFile[], notices: Notices): void {
  const paths = scene.textures.flatMap(({ path, bytes }) => (bytes ? path : []));
  const held = new Set(matchPaths(paths, images).values());
  const strangers = images.filter((image) => !held.has(image));
  const list = (files: readonly LocalFile[]) => some(files.map((file) => nameOf(file).name));
  const lines = [
    ...(strangers.length > 0 ? [`${name} does not use ${list(strangers)}.`] : []),
    ...(held.size > 0 ? [`${name} keeps its own ${list([...held])}.`] : []),
  ];
  if (lines.length > 0) notices.tell(lines);
}

export function tellOfMissing(model: Model, notices: Notices): void {
  const { name, origin, playback } = model;
  const names = missingNames(model);
  const topic = "missing";
  const folder = { label: "Choose a folder…", run: () => choose("folder") };
  if (origin?.missing.length && /^model\.demo3dx$/i.test(name)) {
    const text = `${name} is one file of a project, whose meshes, images and layers lie beside it. Open its whole folder.`;
    notices.tell([text], { actions: [folder], topic });
    return;
  }
  const broken = playback.warnings.filter(({ code }) => code === "IMAGE_UNDECODABLE").length;
  const kind = names.every(isImageName) ? "image" : "file";
  const lines = [
    ...(names.length > 0 ? [`${count(names.length, `${kind} is`, `${kind}s are`)} missing: ${some(names)}.`] : []),
    ...(broken > 0 ? [`${count(broken, "image")} could not be read.`] : []),
  ];
  const files = { label: "Choose files…", run: () => choose("file") };
  if (lines.length > 0) notices.tell(lines, { actions: [files, folder], topic });
  else notices.withdraw(topic);
}
