import type { Scene } from "rigreel";
import { checkType } from "../../common/checks.js";
import type { ObjectWarning } from "./types.js";

/** As many as anyone reads. The rest are counted. */
const MOST_NAMES = 8;

export type Warn = (warning: ObjectWarning) => void;

export function warnerOf({ onWarning }: { onWarning?: Warn }): Warn {
  if (onWarning === undefined) return ({ message }) => console.warn(`rigreel: ${message}`);
  checkType("onWarning", onWarning, "function");
  return onWarning;
}

/** Does nothing when there are no names. */
export function warnOfNames(warn: Warn, code: ObjectWarning["code"], cause: string, names: readonly string[]): void {
  if (names.length === 0) return;
  const all = [...new Set(names)];
  const shown = all.slice(0, MOST_NAMES).map((name) => JSON.stringify(name));
  const more = all.length > MOST_NAMES ? ` and ${all.length - MOST_NAMES} more` : "";
  warn({ code, message: `${cause}: ${shown.join(", ")}${more}` });
}

export function checkArguments(scene: Scene, options: object): void {
  if (typeof scene?.createPose !== "function") throw new TypeError("scene must be a rigreel scene, as load() gives");
  checkType("options", options, "object");
}
