// Builds the JavaScript in dist/ and its type declarations.
import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { BuildError, dist, listFiles, root, runTool } from "./system.mjs";

const ENTRIES = ["index", "three/index", "worker/index", "worker/thread", "node/cli", "node/job"];

export async function buildJs() {
  const entryPoints = ENTRIES.map((name) => join(root, "js", `${name}.ts`)).filter(existsSync);
  if (entryPoints.length === 0) return;
  // One build for every entry puts the core in one shared chunk. The hosts reach it by a relative path, which also
  // works in a worker, where import maps do not apply. Chunks stay beside rigreel.wasm, which the core finds by URL.
  const { metafile } = await build({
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
    minify: true,
    metafile: true,
    logLevel: "warning",
  }).catch(() => {
    throw new BuildError("esbuild failed");
  });
  const cli = join(dist, "node", "cli.js");
  if (existsSync(cli)) chmodSync(cli, 0o755);
  runTool("tsc", ["-p", "tsconfig.build.json"], { quiet: true });

  // dist/ is updated in place and never emptied, so a build does not pull it from under a running test or server.
  const staleCode = listFiles("dist", /\.js$/).filter((file) => !(file in metafile.outputs));
  const staleTypes = listFiles("dist", /\.d\.ts$/).filter(
    (file) => !existsSync(join(root, file.replace(/^dist(.*)\.d\.ts$/, "js$1.ts"))),
  );
  for (const file of [...staleCode, ...staleTypes]) rmSync(join(root, file));
}
