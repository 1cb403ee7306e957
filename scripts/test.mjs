// `npm test [-- STEP...]`: sets the machine up, builds, and runs every check or the named ones.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { requirePackages, TEST_PACKAGES } from "./support/packages.mjs";
import { BuildError, listFiles, main, root, run, say } from "./support/system.mjs";

/** @param {...string} args */
const node = (...args) => run(process.execPath, args);

/** @param {string} folder @param {{ pattern?: RegExp, flags?: string[], env?: NodeJS.ProcessEnv }} [options] */
function nodeTests(folder, { pattern = /\.test\.mjs$/, flags = [], env } = {}) {
  const files = listFiles(folder, pattern);
  if (files.length === 0) throw new BuildError(`${folder} has no tests`);
  run(process.execPath, ["--test", "--test-reporter=spec", ...flags, ...files], { env });
}

// Chromium draws on the CPU here, so a second one would starve the first.
const ONE_BROWSER = ["--test-concurrency=1"];
const CONFORMANCE = join("..", "shared", "conformance");

/** @param {string} subject @param {string} [set] the folder of other files than the checker's own */
function conformance(subject, set) {
  const checker = join(CONFORMANCE, `check-${subject}.mjs`);
  if (!existsSync(join(root, checker))) return `skipped, because ${checker} is not there`;
  node(
    checker,
    ".",
    ...(set ? ["expected", "files"].flatMap((name) => [`--${name}`, join(CONFORMANCE, set, name)]) : []),
  );
  return undefined;
}

/** A step throws to fail, and returns the reason if it is skipped. @type {Record<string, () => string | void>} */
const STEPS = {
  lint: () => void node("scripts/lint.mjs"),
  types: () => void node("scripts/typecheck.mjs"),
  c: () => void node("scripts/test-c.mjs"),
  js: () => nodeTests("tests/js"),
  browser: () => nodeTests("tests/browser", { flags: ONE_BROWSER }),
  webgpu: () =>
    nodeTests("tests/browser/viewer", {
      pattern: /^(open|play|save|export)\.test\.mjs$/,
      flags: ONE_BROWSER,
      env: { RIGREEL_BACKEND: "webgpu" },
    }),
  fbx: () => conformance("fbx"),
  raw3d: () => conformance("raw3d"),
  demo3d: () => conformance("demo3d"),
  gltf: () => conformance("gltf"),
  "gltf-raw3d": () => conformance("gltf", "raw3d"),
  "gltf-demo3d": () => conformance("gltf", "demo3d"),
  retarget: () => conformance("retarget"),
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
    summary.push(`${name.padEnd(12)} ${((performance.now() - start) / 1000).toFixed(0).padStart(4)} s  ${outcome}`);
  }
  console.log(`\n${summary.join("\n")}`);
});
