#!/usr/bin/env node
import { nearMatches } from "./near.js";
import { describeError, quote, report, UsageError, writeOutput } from "./terminal.js";

interface Command {
  run(args: string[]): Promise<void>;
}

// Loaded on demand, so that a command's start-up pays for its own code alone.
const COMMANDS = new Map<string, () => Promise<Command>>([
  ["info", () => import("./info.js")],
  ["sample", () => import("./sample/command.js")],
  ["events", () => import("./events/command.js")],
  ["convert", () => import("./convert/command.js")],
  ["view", () => import("./view.js")],
]);

async function main(args: string[]): Promise<void> {
  const [name = "", ...rest] = args;
  if (name === "--version" || name === "-v") {
    const { readFileSync } = await import("node:fs");
    const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
    return writeOutput(`${version}\n`);
  }
  const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  if (args.length === 0 || name === "help" || flags.includes("--help") || flags.includes("-h")) {
    const { help } = await import("./help.js");
    return writeOutput(help(args.find((arg) => COMMANDS.has(arg))));
  }
  const command = COMMANDS.get(name);
  if (!command) {
    const isFlag = name.startsWith("-");
    const known = isFlag ? ["--help", "--version"] : [...COMMANDS.keys()];
    throw new UsageError(`unknown ${isFlag ? "flag" : "command"} ${quote(name)}. ${nearMatches(name, known)}`);
  }
  await (await command()).run(rest);
}

const args = process.argv.slice(2);
main(args).catch((error) => {
  report("error", describeError(error));
  if (error instanceof UsageError) {
    process.stderr.write(`See "rigreel ${COMMANDS.has(args[0]) ? `${args[0]} ` : ""}--help".\n`);
    process.exitCode = 2;
  }
});
