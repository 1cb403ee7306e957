// Gathers the licences of the third-party code in dist/ from the sources that were compiled.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dist, root } from "./system.mjs";

/** @param {import("./build-wasm.mjs").Ingredients} ingredients */
export function writeLicences({ emscripten, zlib, expat, libdeflate }) {
  const folder = join(root, "node_modules", "three");
  const { version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const three = { name: "Three.js", folder, version };
  const musl = { ...emscripten, name: "musl, as part of Emscripten" };
  const sections = [
    { ...zlib, file: "LICENSE", within: "rigreel.wasm" },
    { ...expat, file: "COPYING", within: "rigreel.wasm" },
    { ...libdeflate, file: "COPYING", within: "rigreel.wasm" },
    { ...emscripten, file: "LICENSE", within: "rigreel.wasm" },
    { ...musl, file: "system/lib/libc/musl/COPYRIGHT", within: "rigreel.wasm" },
    { ...three, file: "LICENSE", within: "viewer.html" },
  ].map(({ name, version, folder, file, within }) => {
    const title = `${name} ${version}, in ${within}`;
    return `${title}\n${"=".repeat(title.length)}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
  });
  const preface = "rigreel.wasm and viewer.html, which embeds it, contain the software below.\n";
  writeFileSync(join(dist, "THIRD-PARTY-LICENSES.txt"), [preface, ...sections].join("\n\n"));
}
