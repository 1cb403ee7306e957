// The flags that say how to read a scene and which part of it to take, shared by the commands.
import type { LoadOptions } from "rigreel";
import { optionalNumber, parseChoice, refuseTogether, type Values } from "./arguments.js";
import { UsageError } from "./terminal.js";

export const LOAD_FLAGS = { span: { type: "string" }, unit: { type: "string" } } as const;
export const RANGE_FLAGS = { from: { type: "string" }, to: { type: "string" } } as const;

/** Of the commands that write a table about the nodes of some clips. */
export const TABLE_FLAGS = {
  ...LOAD_FLAGS,
  ...RANGE_FLAGS,
  space: { type: "string" },
  clip: { type: "string" },
  "all-clips": { type: "boolean" },
  nodes: { type: "string", multiple: true },
  fps: { type: "string" },
} as const;

export interface TableSettings extends TimeRange {
  load: LoadOptions;
  clip: string | undefined;
  allClips: boolean;
  nodes: string[];
  fps: number | undefined;
}

export interface TimeRange {
  from: number | undefined;
  to: number | undefined;
}

const UNITS = new Map(Object.entries({ m: 1, cm: 0.01, mm: 0.001, in: 0.0254, ft: 0.3048 }));

function parseUnit(text: string | undefined): number | undefined {
  const expected = `${[...UNITS.keys()].join(", ")} or a number of metres`;
  return UNITS.get(text ?? "") ?? optionalNumber("--unit", text, expected, (meters) => meters > 0);
}

export function parseLoadFlags(values: Values<typeof LOAD_FLAGS> & { space?: string }): LoadOptions {
  return {
    space: parseChoice("--space", values.space ?? "gltf", ["gltf", "source"]),
    span: parseChoice("--span", values.span ?? "declared", ["declared", "keys"]),
    metersPerUnit: parseUnit(values.unit),
  };
}

export function parseRange(values: Values<typeof RANGE_FLAGS>): TimeRange {
  const from = optionalNumber("--from", values.from, "a time in seconds");
  const to = optionalNumber("--to", values.to, "a time in seconds");
  if (to !== undefined && to < (from ?? 0)) throw new UsageError(`--to ${to} is before --from ${from ?? 0}`);
  return { from, to };
}

export const parseFps = (text: string | undefined): number | undefined =>
  optionalNumber("--fps", text, "a number above 0", (fps) => fps > 0);

export function parseTableFlags(values: Values<typeof TABLE_FLAGS>): TableSettings {
  refuseTogether(values, [["clip", "all-clips"]]);
  return {
    ...parseRange(values),
    load: parseLoadFlags(values),
    clip: values.clip,
    allClips: !!values["all-clips"],
    nodes: values.nodes ?? [],
    fps: parseFps(values.fps),
  };
}
