// Builds the JavaScript in dist/ and its type declarations.
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, normalize } from "node:path";
import { build } from "esbuild";
import { generateBindings } from "./bindings.mjs";
import { BuildError, dist, listFiles, root, runTool } from "./system.mjs";

const ENTRIES = [
  "index",
  "bvh/index",
  "gltf/index",
  "three/index",
  "worker/index",
  "worker/thread",
  "node/cli",
  "node/job",
];

const { dependencies, peerDependencies, exports } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
/** A package's subpaths are left out with it. */
const EXTERNAL = [...Object.keys({ ...dependencies, ...peerDependencies }), "node:*"];

/** @param {import("esbuild").BuildOptions} options */
async function esbuild(options) {
  const common = {
    absWorkingDir: root,
    outbase: "js",
    outdir: dist,
    target: "es2022",
    minify: process.env.RIGREEL_PROFILE !== "1",
  };
  const { metafile, outputFiles } = await build({
    ...common,
    format: "esm",
    platform: "neutral",
    logLevel: "warning",
    ...options,
    metafile: true,
  }).catch(() => {
    throw new BuildError("esbuild failed");
  });
  return { paths: Object.keys(metafile.outputs), text: outputFiles?.[0].text };
}

/**
 * Minifying drops the comments that tell webpack and Vite to leave the import of a variable alone, and Vite not to
 * insist on three/webgpu, which older releases lack.
 * @param {string} path
 */
function restoreImportHints(path) {
  const code = readFileSync(join(root, path), "utf8");
  const hinted = code
    .replace(/\bimport\(([\w$]+)\)/g, "import(/* webpackIgnore: true */ /* @vite-ignore */ $1)")
    .replaceAll('import("three/webgpu")', 'import(/* @vite-ignore */ "three/webgpu")');
  if (hinted !== code) writeFileSync(join(root, path), hinted);
}

/** These are not bundled, so they import the other entry points and share their core. */
async function buildEmbedded() {
  const entryPoints = ["js/worker/thread.ts"];
  const thread = await esbuild({ entryPoints, bundle: true, format: "iife", write: false });
  const define = {
    WASM_BASE64: JSON.stringify(readFileSync(join(dist, "rigreel.wasm"), "base64")),
    WORKER_SCRIPT: JSON.stringify(thread.text),
  };
  return (await esbuild({ entryPoints: listFiles("js/embedded", /\.ts$/), define })).paths;
}

/**
 * glTF-Transform imports node:fs, which stops webpack and esbuild until they are configured. The element hands no
 * document to its host, so it can have its own copy of the parts that it uses.
 * @type {import("esbuild").Plugin}
 */
const OWN_GLTF_READER = {
  name: "own-gltf-reader",
  setup: (build) =>
    build.onResolve({ filter: /^rigreel\/gltf$/ }, () => ({ path: join(root, "js/gltf/read/index.ts") })),
};

/**
 * The element imports the other entry points by their package names, so that the host's bundler chooses the form of
 * each that suits it.
 */
async function buildElement() {
  const { paths } = await esbuild({
    entryPoints: ["js/element/index.ts"],
    bundle: true,
    splitting: true,
    chunkNames: "element/[name]-[hash]",
    external: ["rigreel", "three", "node:*"],
    mainFields: ["module", "main"],
    loader: { ".css": "text" },
    plugins: [OWN_GLTF_READER],
  });
  return paths;
}

/**
 * An install from git that runs no scripts has no dist/. Node then stops before any code runs, and shows only the path
 * that is missing. So Node's way to each entry point is through a file whose name says what to do.
 */
function writeSignposts() {
  const paths = Object.values(exports)
    .flatMap(({ node }) => node?.default ?? node ?? [])
    .map((path) => normalize(path));
  for (const path of paths) writeFileSync(join(root, path), 'export * from "./index.js";\n');
  return paths;
}

export async function buildJs() {
  await generateBindings();
  const entryPoints = ENTRIES.map((name) => join(root, "js", `${name}.ts`));
  // One build for every entry puts the core in one shared chunk. The hosts reach it by a relative path, which also
  // works in a worker, where import maps do not apply. Chunks stay beside rigreel.wasm, which the core finds by URL.
  const { paths } = await esbuild({
    entryPoints,
    bundle: true,
    splitting: true,
    external: EXTERNAL,
  });
  paths.forEach(restoreImportHints);
  // build-viewer.mjs writes the last.
  paths.push(...(await buildEmbedded()), ...(await buildElement()), "dist/element.js");
  paths.push(...writeSignposts());
  const cli = join(dist, "node", "cli.js");
  chmodSync(cli, 0o755);
  runTool("tsc", ["-p", "tsconfig.build.json"], { quiet: true });

  // dist/ is updated in place and never emptied, so a build does not pull it from under a running test or server.
  const staleCode = listFiles("dist", /\.js$/).filter((file) => !paths.includes(file));
  const staleTypes = listFiles("dist", /\.d\.ts$/).filter(
    (file) => !existsSync(join(root, file.replace(/^dist(.*)\.d\.ts$/, "js$1.ts"))),
  );
  for (const file of [...staleCode, ...staleTypes]) rmSync(join(root, file));
}
