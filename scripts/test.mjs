// `npm test [-- STEP...]`: sets the machine up, builds, and runs every check or the named ones.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { requirePackages, TEST_PACKAGES } from "./support/packages.mjs";
import { BuildError, listFiles, main, root, run, say } from "./support/system.mjs";

/** @param {...string} args */
const node = (...args) => run(process.execPath, args);

/** @param {string} folder @param {...string} options */
function nodeTests(folder, ...options) {
  const files = listFiles(folder, /\.test\.mjs$/);
  if (files.length === 0) throw new BuildError(`${folder} has no tests`);
  node("--test", "--test-reporter=spec", ...options, ...files);
}

/** @param {string} format */
function conformance(format) {
  const checker = join("..", "shared", "conformance", `check-${format}.mjs`);
  if (!existsSync(join(root, checker))) return `skipped, because ${checker} is not there`;
  node(checker, ".");
  return undefined;
}

/** A step throws to fail, and returns the reason if it is skipped. @type {Record<string, () => string | void>} */
const STEPS = {
  lint: () => void node("scripts/lint.mjs"),
  types: () => void node("scripts/typecheck.mjs"),
  c: () => void node("scripts/test-c.mjs"),
  js: () => nodeTests("tests/js"),
  // Chromium draws on the CPU here, so a second one would starve the first.
  browser: () => nodeTests("tests/browser", "--test-concurrency=1"),
  fbx: () => conformance("fbx"),
  raw3d: () => conformance("raw3d"),
  demo3d: () => conformance("demo3d"),
};

await main(async () => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STEPS);
  const unknown = names.find((name) => !Object.hasOwn(STEPS, name));
  if (unknown) throw new BuildError(`"${unknown}" is not a step. The steps are ${Object.keys(STEPS).join(", ")}.`);
  requirePackages(TEST_PACKAGES, { install: true });
  node("scripts/build.mjs");

  const summary = [];
  for (const name of names) {
    say(`step ${name}`);
    const start = performance.now();
    let outcome = "FAILED";
    await main(() => {
      outcome = STEPS[name]() ?? "passed";
    });
    summary.push(`${name.padEnd(8)} ${((performance.now() - start) / 1000).toFixed(0).padStart(4)} s  ${outcome}`);
  }
  console.log(`\n${summary.join("\n")}`);
});
