// What the build and the tests take from npm and from the system, and how each is installed.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BuildError, root, run, say, tryRun, which } from "./system.mjs";

/** @returns {string | undefined} */
export function findChromium() {
  const onPath = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"].map(which).find(Boolean);
  const onMac = ["/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"].find(existsSync);
  return process.env.RIGREEL_CHROMIUM || onPath || onMac;
}

/** @returns {string | undefined} */
export function findFirefox() {
  const onMac = ["/Applications/Firefox.app/Contents/MacOS/firefox"].find(existsSync);
  return process.env.RIGREEL_FIREFOX || which("firefox-esr") || which("firefox") || onMac;
}

/** The system's Python may have NumPy when the one on PATH has not. @returns {string | undefined} */
export function findPythonWithNumpy() {
  return ["python3", "/usr/bin/python3"].find((python) => tryRun(python, ["-c", "import numpy"]) !== undefined);
}

/** @param {string} name */
const hasHeader = (name) => tryRun("cc", ["-fsyntax-only", "-xc", "-"], { input: `#include <${name}>` }) !== undefined;

function hasLibFuzzer() {
  const input = "int LLVMFuzzerTestOneInput(void) { return 0; }";
  return tryRun("clang", ["-fsanitize=fuzzer,address", "-xc", "-", "-o", "/dev/null"], { input }) !== undefined;
}

/** @typedef {{ apt: string, brew?: string, present: () => unknown }} Package */

/** @type {Package[]} */
export const BUILD_PACKAGES = [
  { apt: "cmake", brew: "cmake", present: () => which("cmake") },
  { apt: "ninja-build", brew: "ninja", present: () => which("ninja") || which("make") },
  { apt: "python3", brew: "python", present: () => which("python3") },
  // Only where apt is: GNU tar needs xz for expat's release, and source packages need dpkg-source.
  { apt: "xz-utils", present: () => !which("apt-get") || which("xz") },
  { apt: "dpkg-dev", present: () => !which("apt-get") || which("dpkg-source") },
];

/** @type {Package[]} */
export const NATIVE_PACKAGES = [
  ...BUILD_PACKAGES,
  { apt: "build-essential", brew: "llvm", present: () => hasHeader("stdio.h") },
];

/** @type {Package[]} */
export const LINT_PACKAGES = [
  ...NATIVE_PACKAGES,
  { apt: "clang-format", brew: "clang-format", present: () => which("clang-format") },
  { apt: "clang-tidy", brew: "llvm", present: () => which("clang-tidy") },
];

/** @type {Package[]} */
export const TEST_PACKAGES = [
  ...LINT_PACKAGES,
  { apt: "git", brew: "git", present: () => which("git") },
  { apt: "chromium", brew: "google-chrome", present: findChromium },
  { apt: "firefox-esr", brew: "firefox", present: findFirefox },
  // On Linux, Firefox has WebGL only under X, where Mesa draws on the CPU.
  { apt: "xvfb", present: () => process.platform !== "linux" || which("Xvfb") },
  { apt: "libgl1-mesa-dri", present: () => !which("dpkg") || tryRun("dpkg", ["--status", "libgl1-mesa-dri"]) },
  { apt: "python3-numpy", brew: "numpy", present: findPythonWithNumpy },
];

/** @type {Package[]} */
export const FUZZ_PACKAGES = [
  ...NATIVE_PACKAGES,
  { apt: "clang", brew: "llvm", present: () => which("clang") },
  { apt: "libclang-rt-dev", brew: "llvm", present: hasLibFuzzer },
];

/**
 * Throws, with the command to run, unless every package is there. With `install`, root on a system with apt gets them.
 * @param {Package[]} packages @param {{ install?: boolean }} [options]
 */
export function requirePackages(packages, { install = false } = {}) {
  let missing = packages.filter(({ present }) => !present());
  const names = () => missing.map(({ apt }) => apt);
  if (missing.length > 0 && install && which("apt-get") && process.getuid?.() === 0) {
    say(`installing ${names().join(", ")} with apt`);
    const options = { env: { DEBIAN_FRONTEND: "noninteractive" }, quiet: true };
    // One unreachable third-party source fails the update, but need not fail the install.
    tryRun("apt-get", ["update"], options);
    run("apt-get", ["install", "-y", "--no-install-recommends", ...names()], options);
    missing = missing.filter(({ present }) => !present());
  }
  if (missing.length === 0) return;
  const command =
    process.platform === "darwin"
      ? `brew install ${[...new Set(missing.flatMap(({ brew }) => brew ?? []))].join(" ")}`
      : `sudo apt-get install ${names().join(" ")}`;
  const verb = process.platform === "darwin" || which("apt-get") ? "Run" : "Run your system's equivalent of";
  throw new BuildError(`Some system packages are missing. ${verb}:\n  ${command}`);
}

/** @param {string} path */
const readJson = (path) => (existsSync(join(root, path)) ? JSON.parse(readFileSync(join(root, path), "utf8")) : {});

/** Installs the dependencies, unless they are there in their locked versions. */
export function ensureNodeModules() {
  const { packages } = readJson("package-lock.json");
  const current = Object.keys({ ...packages[""].dependencies, ...packages[""].devDependencies })
    .map((name) => `node_modules/${name}`)
    .every((folder) => readJson(`${folder}/package.json`).version === packages[folder].version);
  if (current) return;
  say("installing the dependencies of the lock file");
  // `npm ci` starts from nothing, which is slow when only one has changed.
  const command = existsSync(join(root, "node_modules")) ? ["install", "--no-save"] : ["ci"];
  run("npm", [...command, "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"], { quiet: true });
}
