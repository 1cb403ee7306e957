// Builds the JavaScript in dist/ and its type declarations.
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { BuildError, dist, root, runTool } from "./system.mjs";

const ENTRIES = ["index", "three/index", "worker/index", "worker/thread", "node/cli", "node/job"];

export async function buildJs() {
  const entryPoints = ENTRIES.map((name) => join(root, "js", `${name}.ts`)).filter(existsSync);
  if (entryPoints.length === 0) return;
  // One build for every entry puts the core in one shared chunk. The hosts reach it by a relative path, which also
  // works in a worker, where import maps do not apply. Chunks stay beside rigreel.wasm, which the core finds by URL.
  await build({
    absWorkingDir: root,
    entryPoints,
    outbase: "js",
    outdir: dist,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "neutral",
    target: "es2022",
    external: ["three", "three/*", "node:*"],
    minifySyntax: true,
    logLevel: "warning",
  }).catch(() => {
    throw new BuildError("esbuild failed");
  });
  const cli = join(dist, "node", "cli.js");
  if (existsSync(cli)) chmodSync(cli, 0o755);
  runTool("tsc", ["-p", "tsconfig.build.json"], { quiet: true });
}
