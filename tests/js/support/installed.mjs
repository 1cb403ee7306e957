// Installs the package in a new project outside the checkout, as a user would.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../../../scripts/support/system.mjs";

// `npm test` leaves settings behind that point npm back at the checkout.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(npm_(?!config_(registry|cache|userconfig))|NODE_TEST|GIT_)/.test(name),
);

/** Gives the program's output, and throws with it if it fails. */
export function runIn(cwd, command, ...args) {
  try {
    return execFileSync(command, args, { cwd, env: Object.fromEntries(inherited), encoding: "utf8", stdio: "pipe" });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

export const newFolder = () => realpathSync(mkdtempSync(join(tmpdir(), "rigreel-")));

/** Packs dist/ as it is. A build would rewrite it under the tests that run beside this one. */
export function pack(folder) {
  const [{ filename }] = JSON.parse(
    runIn(root, "npm", "pack", "--json", "--ignore-scripts", "--pack-destination", folder),
  );
  return join(folder, filename);
}

/** Makes `folder` a project with the package, the sample character, and Three.js from the checkout. */
export function install(folder, source, ...flags) {
  writeFileSync(join(folder, "package.json"), '{ "name": "app", "private": true, "type": "module" }');
  runIn(folder, "npm", "install", "--no-audit", "--no-fund", ...flags, source);
  for (const name of ["three", "@types"])
    symlinkSync(join(root, "node_modules", name), join(folder, "node_modules", name));
  cpSync(join(root, "examples/assets/character.fbx"), join(folder, "character.fbx"));
}
