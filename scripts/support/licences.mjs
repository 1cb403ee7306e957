// Gathers the licences of the third-party code in dist/ from the sources that were compiled and bundled.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BuildError, dist, root } from "./system.mjs";

const FILE = join(dist, "THIRD-PARTY-LICENSES.txt");
const PACKAGES_PREFACE =
  "viewer.html contains rigreel.wasm and the packages below, and element.js and element/ some of them.\n";

/** @param {string} title @param {string} path @param {string} [note] */
function section(title, path, note = "") {
  return `${title}\n${"=".repeat(title.length)}\n\n${note}${readFileSync(path, "utf8").trim()}\n`;
}

/** @param {import("./build-wasm.mjs").Ingredients} ingredients */
export function writeLicences({ emscripten, zlib, expat, libdeflate }) {
  const musl = { ...emscripten, name: "musl, as part of Emscripten" };
  const sections = [
    { ...zlib, file: "LICENSE" },
    { ...expat, file: "COPYING" },
    { ...libdeflate, file: "COPYING" },
    { ...emscripten, file: "LICENSE" },
    { ...musl, file: "system/lib/libc/musl/COPYRIGHT" },
  ].map(({ name, version, folder, file }) => section(`${name} ${version}, in rigreel.wasm`, join(folder, file)));
  const preface = "rigreel.wasm contains the software below, and rigreel-fbx.wasm some of it.\n";
  writeFileSync(FILE, [preface, ...sections].join("\n\n"));
}

/** @param {string} folder */
function packageSection(folder) {
  const { name, version, repository } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new BuildError(`${name} is bundled, but has no licence file`);
  // The Mozilla Public License asks that the source can be found.
  const source = repository ? `Source: ${repository.url ?? repository}\n\n` : "";
  return section(`${name} ${version}, in viewer.html`, join(folder, file), source);
}

/**
 * Adds the packages that bundles hold to the file that writeLicences() began.
 * @param {string[]} inputs the bundled files, relative to the project
 * @returns {string} every licence, rigreel's own first
 */
export function addPackageLicences(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const sections = [...folders].sort().map((folder) => packageSection(join(root, folder)));
  const [compiled] = readFileSync(FILE, "utf8").split(`\n\n${PACKAGES_PREFACE}`);
  const text = [compiled, PACKAGES_PREFACE, ...sections].join("\n\n");
  writeFileSync(FILE, text);
  return `rigreel\n\n${readFileSync(join(root, "LICENSE"), "utf8")}\n${text}`;
}
