// The File tab: facts, warnings and the keys.
import type { Format, Scene } from "rigreel";
import type { Origin } from "../../js/viewer/files/read.js";
import type { Model } from "../../js/viewer/state/model.js";
import type { Player } from "../../js/viewer/state/player.js";
import { element, fill } from "../../js/viewer/ui/dom.js";
import { brief, byteSize, count, sentence } from "../../js/viewer/ui/format.js";
import { byId, listSection, type Row, valueSection } from "./dom.js";
import { SHORTCUTS } from "./keys.js";
import { missingNames } from "./missing.js";

const FORMATS: Record<Format, string> = {
  fbx: "FBX",
  gltf: "glTF",
  bvh: "BVH",
  raw3d: "RAW3D recording",
  demo3d: "Demo3D project",
  custom: "Made by a program",
};
const UNITS = { millimetres: 0.001, centimetres: 0.01, inches: 0.0254, feet: 0.3048, metres: 1, kilometres: 1000 };
const MOST_WARNINGS = 200;

function unitName(meters: number): string {
  const known = Object.entries(UNITS).find(([, size]) => Math.abs(size / meters - 1) < 1e-4);
  return known?.[0] ?? `units of ${brief(meters, 4)} m`;
}

function fileRows({ scene: { format, file }, name }: Model, { loadSeconds, bytes, resources }: Origin): Row[] {
  return [
    ["Name", name],
    ["Format", [FORMATS[format], file.version].filter(Boolean).join(", ")],
    ["Written by", file.exporter || undefined],
    ["Size", byteSize(bytes.size) + (resources.size > 0 ? `, and ${count(resources.size, "other file")}` : "")],
    ["Loaded in", loadSeconds < 1 ? `${Math.ceil(loadSeconds * 1000)} ms` : `${loadSeconds.toFixed(2)} s`],
    ["Saved in", `${unitName(file.metersPerUnit)}, ${file.axes.up.replace("+", "").toUpperCase()} up`],
    ["Shown in", "metres, Y up"],
    ["Frame rate", file.frameRate ? `${brief(file.frameRate, 5)} a second` : undefined],
  ];
}

function contentRows({ nodes, meshes, materials, textures, clips }: Scene): Row[] {
  const some = (amount: number) => (amount > 0 ? count(amount) : undefined);
  const triangles = meshes.reduce(
    (sum, mesh) => sum + (mesh.topology === "triangles" ? mesh.indices.length / 3 : 0),
    0,
  );
  const moving = nodes.moving.reduce((sum, flag) => sum + flag, 0);
  const missing = textures.filter(({ bytes }) => !bytes).length;
  return [
    ["Nodes", count(nodes.count) + (moving > 0 ? ` (${count(moving)} moving)` : "")],
    ["Joints", some(nodes.kinds.filter((kind) => kind === "joint").length)],
    ["Meshes", count(meshes.length)],
    ["Triangles", some(triangles)],
    ["Materials", some(materials.length)],
    ["Textures", missing > 0 ? `${count(textures.length)} (${count(missing)} missing)` : some(textures.length)],
    ["Clips", some(clips.length)],
  ];
}

function warningSection(model: Model): HTMLElement[] {
  const warnings = [...model.scene.warnings, ...model.playback.warnings];
  const badge = byId("warning-count");
  badge.hidden = warnings.length === 0;
  badge.textContent = count(warnings.length);
  badge.title = count(warnings.length, "warning");
  const items: (HTMLElement | string)[] = warnings
    .slice(0, MOST_WARNINGS)
    .map(({ code, message }) =>
      element("div", "warning", element("span", "", sentence(message)), element("small", "", code)),
    );
  if (warnings.length > MOST_WARNINGS) items.push(`And ${count(warnings.length - MOST_WARNINGS)} more.`);
  if (missingNames(model).length > 0) {
    items.unshift("Drop the missing files on this page, and they are found by name.");
  }
  return listSection("Warnings", items);
}

export function connectFilePage(player: Player): void {
  let warningCount = 0;
  const show = () => {
    const { model } = player;
    warningCount = model?.playback.warnings.length ?? 0;
    if (!model?.origin) return;
    fill(byId("file-page"), [
      ...valueSection("File", fileRows(model, model.origin)),
      ...valueSection("Contents", contentRows(model.scene)),
      ...warningSection(model),
      ...valueSection("Keys", SHORTCUTS),
    ]);
  };
  player.on("playback", show);
  // Some of the binding's warnings come only when a clip gets to their cause.
  player.on("pose", () => player.model?.playback.warnings.length !== warningCount && show());
}
