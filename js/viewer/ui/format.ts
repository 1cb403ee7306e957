// Numbers and messages as people read them.
import type { Scene } from "rigreel";

export function count(amount: number, one?: string, many = `${one}s`): string {
  const number = amount.toLocaleString("en");
  return one ? `${number} ${amount === 1 ? one : many}` : number;
}

/** With a fixed number of decimals, fewer for large values, and never "-0.000". */
export function decimal(value: number, digits = 3): string {
  // 99.9999 rounds to 100, and is written as that is.
  const size = Number(Math.abs(value).toPrecision(5));
  if (size >= 1e7) return value.toExponential(1);
  return value.toFixed(Math.min(digits, size >= 1e3 ? 1 : size >= 100 ? 2 : 3)).replace(/^-(?=[0.]+$)/, "");
}

/** Without the noise that a 32-bit float shows in its last digits. */
export function brief(value: number, digits = 7): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(digits)));
}

export function byteSize(bytes: number): string {
  if (bytes < 1e3) return count(bytes, "byte");
  const [scale, unit] = bytes < 999_500 ? [1e3, "kB"] : bytes < 999_500_000 ? [1e6, "MB"] : [1e9, "GB"];
  return `${brief(bytes / scale, 3)} ${unit}`;
}

/** As 1.250, 1:01.250 or 1:00:01.250, in the form that `longest` needs. */
export function clock(seconds: number, longest = seconds): string {
  const total = Math.round(Math.abs(seconds) * 1000);
  const pad = (value: number, width = 2) => String(Math.floor(value)).padStart(width, "0");
  let whole = pad(total / 1000, 1);
  if (longest >= 3600) whole = `${pad(total / 3.6e6, 1)}:${pad((total / 6e4) % 60)}:${pad((total / 1000) % 60)}`;
  else if (longest >= 60) whole = `${pad(total / 6e4, 1)}:${pad((total / 1000) % 60)}`;
  return `${seconds < 0 && total > 0 ? "-" : ""}${whole}.${pad(total % 1000, 3)}`;
}

/** Reads what clock() writes, with any parts left off the front, or a frame as "120f". NaN when it is neither. */
export function parseTime(text: string, frameRate: number): number {
  const frame = /^\s*(?:f\s*(-?\d+)|(-?\d+)\s*f)\s*$/i.exec(text);
  if (frame) return Number(frame[1] ?? frame[2]) / frameRate;
  const [, sign, parts] = /^\s*(-?)((?:\d+:){0,2}(?:\d+[.,]?\d*|[.,]\d+))\s*s?\s*$/.exec(text) ?? [];
  const seconds = parts?.split(":").reduce((sum, part) => sum * 60 + Number(part.replace(",", ".")), 0);
  return (sign ? -1 : 1) * (seconds ?? Number.NaN);
}

export function length(meters: number): string {
  return meters < 0.1 ? `${decimal(meters * 1000, 1)} mm` : `${decimal(meters)} m`;
}

/** The first few, and how many more there are. */
export function some(names: readonly string[], most = 3): string {
  const more = names.length - most;
  return names.slice(0, most).join(", ") + (more > 0 ? ` and ${count(more)} more` : "");
}

export function duration(seconds: number): string {
  return seconds < 60 ? `${brief(seconds, 3)} s` : clock(Math.round(seconds)).slice(0, -4);
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
}

export function nameOr(name: string, kind: string, index: number): string {
  return name.trim() ? name : `${kind} ${index + 1}`;
}

export function nodeName({ nodes }: Scene, node: number): string {
  return nameOr(nodes.names[node], "Node", node);
}

/** Browsers word these for programmers, and each in its own way. */
const BROWSER_ERRORS: Record<string, string> = {
  NotReadableError: "the file has changed since it was chosen, or cannot be read. Choose it again",
  NotFoundError: "the file has been moved or deleted since it was chosen",
  SecurityError: "the browser does not allow this page to read it",
  NotAllowedError: "the browser does not allow this page to read it",
};

/** Why something failed, in plain words. */
export function reason(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return (error instanceof DOMException && BROWSER_ERRORS[error.name]) || error.message;
}
