// The files that come with the viewer. A saved page has none.
import type { Input } from "../../js/viewer/files/input.js";
import type { Model } from "../../js/viewer/state/model.js";
import { isEmbedded, readEmbedded } from "./embedded.js";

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

export function isSample(model: Model | undefined): boolean {
  return SAMPLES.some((sample) => sample === model?.origin?.input);
}
