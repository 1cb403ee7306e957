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
  const module = (name) => kilobytes([join(dirname(entry), name)]);
  return [
    figure("rigreel.wasm, gzipped", module("rigreel.wasm"), "kB", 200),
    figure("rigreel-fbx.wasm, gzipped", module("rigreel-fbx.wasm"), "kB", 100),
    figure("the core's JS, gzipped", kilobytes([...scripts]), "kB"),
    ...files.map((path) =>
      figure(`${shortName(path)}: cold start, from import to a first pose`, firstLoad(path, 7).milliseconds, "ms"),
    ),
  ];
}
