import { parseArgs } from "node:util";
import { nearMatches } from "./near.js";
import { quote, UsageError } from "./terminal.js";

type Flags = Record<string, { type: "string" | "boolean"; short?: string; multiple?: true }>;

type Values<F extends Flags> = {
  [Name in keyof F]?: F[Name] extends { type: "boolean" }
    ? true
    : F[Name] extends { multiple: true }
      ? string[]
      : string;
};

/** Checks the flags itself, because parseArgs' strict mode names no near match and refuses `--from -1`. */
export function parseArguments<F extends Flags>(args: string[], flags: F): { values: Values<F>; paths: string[] } {
  const options: Flags = flags;
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue, index } = token;
    if (!Object.hasOwn(flags, name)) {
      const written = args[index].split("=")[0];
      const known = [...Object.keys(flags), "help"].map((flag) => `--${flag}`);
      throw new UsageError(`unknown flag ${quote(written)}. ${nearMatches(written, known)}`);
    }
    if (flags[name].type === "boolean") {
      if (value !== undefined) throw new UsageError(`${rawName} takes no value`);
    } else if (value === undefined || (!inlineValue && value.startsWith("--"))) {
      throw new UsageError(`${rawName} needs a value`);
    }
  }
  return { values: values as Values<F>, paths: positionals };
}

/** `expected` says in words what `accepts` checks. */
export function parseNumber(flag: string, text: string, expected: string, accepts = (_: number) => true): number {
  const value = text.trim() === "" ? Number.NaN : Number(text);
  if (!Number.isFinite(value) || !accepts(value)) throw new UsageError(`${flag} needs ${expected}, not ${quote(text)}`);
  return value;
}

export function parseChoice<Choice extends string>(flag: string, text: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === text);
  if (!choice) throw new UsageError(`${flag} cannot be ${quote(text)}. Choose from ${choices.join(", ")}.`);
  return choice;
}
