// npm's `prepare` hook. It builds when the project is packed, or installed into another from git or a folder.
import { realpathSync } from "node:fs";
import { root } from "./support/system.mjs";

// npm also runs the hook after installing the project's own dependencies, in a checkout and in its clone of a git URL.
// A build follows both, so one here would be the first of two.
const { npm_command: command, npm_config_local_prefix: project = "." } = process.env;
const packing = command === "pack" || command === "publish";
if (packing || realpathSync(project) !== realpathSync(root)) await import("./build.mjs");
