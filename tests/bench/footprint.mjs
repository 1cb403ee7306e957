// What using rigreel costs before any work: the download and the start.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { firstLoad } from "./first-load.mjs";
import { figure, shortName } from "./measure.mjs";

const entry = fileURLToPath(new URL("../../dist/index.js", import.meta.url));

export default function measure({ files }) {
  const scripts = new Set([entry]);
  for (const script of scripts) {
    for (const [, path] of readFileSync(script, "utf8").matchAll(/(?:from|import) ?"(\.[^"]+)"/g))
      scripts.add(join(dirname(script), path));
  }
  const kilobytes = (paths) =>
    paths.reduce((sum, path) => sum + gzipSync(readFileSync(path), { level: 9 }).length, 0) / 1000;
  const [js, wasm] = [kilobytes([...scripts]), kilobytes([join(dirname(entry), "rigreel.wasm")])];
  return [
    figure(
      `core, gzipped (${Math.round(js)} kB of JS and ${Math.round(wasm)} kB of WebAssembly)`,
      js + wasm,
      "kB",
      150,
    ),
    ...files.map((path) =>
      figure(`${shortName(path)}: cold start, from import to a first pose`, firstLoad(path, 7).milliseconds, "ms"),
    ),
  ];
}
