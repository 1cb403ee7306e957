// Builds dist/viewer.html: the page, its code, the WebAssembly, the worker and the samples, in one file.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { BuildError, dist, root } from "./support/system.mjs";

const SAMPLES = ["character.fbx", "warehouse.raw3d"];

/** @param {string} entry @param {import("esbuild").BuildOptions} [options] */
async function bundle(entry, options) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    target: ["es2022", "chrome114", "firefox125", "safari17"],
    // Without tsconfig.json's paths, "rigreel" is the built package, as it is for any user.
    tsconfigRaw: {},
    // The page embeds the WebAssembly and the worker itself, so it takes the entry points that do not.
    conditions: ["production"],
    // glTF-Transform imports these on demand, and only in Node.
    external: ["node:*"],
    legalComments: "none",
    logLevel: "warning",
    // Entry points name the shared chunks that they do not use, only to fix their order.
    logOverride: { "ignored-bare-import": "silent" },
    ...options,
  }).catch(() => {
    throw new BuildError(`esbuild failed on ${entry}`);
  });
  return outputFiles?.[0].text ?? "";
}

/** In the form that web/files/embedded.ts reads. @param {string} key @param {Buffer} bytes */
function embed(key, bytes) {
  return `<script type="text/plain" data-embedded="${key}">${bytes.toString("base64")}</script>`;
}

/** With no conditions it takes the entry points that carry the WebAssembly and the worker. */
async function buildElement() {
  if (!existsSync(join(dist, "element/index.js"))) return;
  writeFileSync(
    join(dist, "element.js"),
    await bundle("dist/element/index.js", { format: "esm", conditions: undefined }),
  );
}

export async function buildViewer() {
  await buildElement();
  const [style, code, worker] = await Promise.all([
    bundle("web/style/index.css"),
    bundle("web/main.ts", { format: "esm", loader: { ".css": "text", ".html": "text", ".svg": "text" } }),
    // A page opened from disk can start only a classic worker.
    bundle("dist/worker/thread.js", { format: "iife", define: { "import.meta.url": "location.href" } }),
  ]);
  if (/<!--|<\/script/i.test(code)) throw new BuildError("the viewer's code holds text that would end its element");
  // A saved page travels without the package, so it carries the licences itself.
  const licences = ["LICENSE", "dist/THIRD-PARTY-LICENSES.txt"].map((file) => readFileSync(join(root, file), "utf8"));
  const scripts = [
    `<script type="text/plain" id="licences">\nrigreel\n\n${licences.join("\n")}</script>`,
    embed("wasm", readFileSync(join(dist, "rigreel.wasm"))),
    embed("worker", Buffer.from(worker)),
    ...SAMPLES.map((name) => embed(name, readFileSync(join(root, "examples", "assets", name)))),
    `<script type="module">${code}</script>`,
  ];
  const page = readFileSync(join(root, "web", "index.html"), "utf8")
    .replace("<!-- style -->", () => `<style>${style}</style>`)
    .replace("<!-- scripts -->", () => scripts.join("\n"));
  // A running server must never read half a page.
  const file = join(dist, "viewer.html");
  writeFileSync(`${file}.part`, page);
  renameSync(`${file}.part`, file);
}
