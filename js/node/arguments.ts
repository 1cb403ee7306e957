import { parseArgs } from "node:util";
import { nearMatches } from "./near.js";
import { quote, UsageError } from "./terminal.js";

/** A `list` flag also takes the words that follow its value, up to the next flag, as a shell pattern leaves them. */
type Flags = Record<string, { type: "string" | "boolean"; short?: string; multiple?: true; list?: true }>;

export type Values<F extends Flags> = {
  [Name in keyof F]?: F[Name] extends { type: "boolean" }
    ? true
    : F[Name] extends { multiple: true }
      ? string[]
      : string;
};

/** Checks the flags itself, because parseArgs' strict mode names no near match and refuses `--from -1`. */
export function parseArguments<F extends Flags>(args: string[], flags: F): { values: Values<F>; paths: string[] } {
  const options: Flags = flags;
  const { values, tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const paths: string[] = [];
  const lists = new Map<string, string[]>();
  let words = paths;
  for (const token of tokens) {
    if (token.kind === "positional") words.push(token.value);
    else words = paths;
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
    } else if (flags[name].list) {
      words = [...(lists.get(name) ?? []), value];
      lists.set(name, words);
    }
  }
  return { values: { ...values, ...Object.fromEntries(lists) } as Values<F>, paths };
}

export function refuseTogether<Name extends string>(
  values: Partial<Record<Name, unknown>>,
  pairs: readonly (readonly [NoInfer<Name>, NoInfer<Name>])[],
): void {
  for (const [a, b] of pairs) {
    if (a in values && b in values) throw new UsageError(`--${a} and --${b} cannot be used together`);
  }
}

/** `expected` says in words what `accepts` checks. */
export function parseNumber(flag: string, text: string, expected: string, accepts = (_: number) => true): number {
  const value = text.trim() === "" ? Number.NaN : Number(text);
  if (!Number.isFinite(value) || !accepts(value)) throw new UsageError(`${flag} needs ${expected}, not ${quote(text)}`);
  return value;
}

export function optionalNumber(
  flag: string,
  text: string | undefined,
  expected: string,
  accepts?: (value: number) => boolean,
): number | undefined {
  return text === undefined ? undefined : parseNumber(flag, text, expected, accepts);
}

export function parseChoice<Choice extends string>(flag: string, text: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === text);
  if (!choice) throw new UsageError(`${flag} cannot be ${quote(text)}. Choose from ${choices.join(", ")}.`);
  return choice;
}
