// Runs the worked examples of the command line's pages: the commands, and then the Python that reads their output.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { findPythonWithNumpy } from "../../../scripts/support/packages.mjs";
import { CLI, workspace } from "../support/cli.mjs";
import { readProjectFile } from "../support/core.mjs";

for (const page of ["docs/sampling.md", "docs/events.md"]) {
  test(`the worked example of ${page} prints what it says`, (t) => {
    const { path } = workspace(t);
    symlinkSync(fileURLToPath(new URL("../../../examples", import.meta.url)), path("examples"));
    const block = (language) => new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "ms").exec(readProjectFile(page))[1];
    const options = { cwd: path("."), encoding: "utf8" };
    const script = `rigreel() { "$NODE" "$CLI" "$@"; }\n${block("sh")}`;
    execFileSync("sh", ["-ec", script], { ...options, env: { ...process.env, NODE: process.execPath, CLI } });
    const printed = execFileSync(findPythonWithNumpy(), ["-c", block("python")], options).split("\n");
    const promised = Array.from(block("python").matchAll(/# → (.*)$/gm), ([, text]) => text);
    assert.deepEqual(printed.slice(0, 2), promised);
  });
}
