// Builds dist/viewer.html: the page, its code, the WebAssembly, the worker and the samples, in one file. Also
// dist/element.js, which is the element with all that it needs.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { addPackageLicences } from "./support/licences.mjs";
import { BuildError, dist, root } from "./support/system.mjs";

const SAMPLES = ["character.fbx", "warehouse.raw3d"];

/** @param {string} entry @param {import("esbuild").BuildOptions} [options] */
async function bundle(entry, options) {
  const { outputFiles, metafile } = await build({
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
    metafile: true,
  }).catch(() => {
    throw new BuildError(`esbuild failed on ${entry}`);
  });
  return { text: outputFiles?.[0].text ?? "", inputs: Object.keys(metafile.inputs) };
}

/** In the form that web/files/embedded.ts reads. @param {string} key @param {Buffer} bytes */
function embed(key, bytes) {
  return `<script type="text/plain" data-embedded="${key}">${bytes.toString("base64")}</script>`;
}

export async function buildViewer() {
  const [style, code, worker, element] = await Promise.all([
    bundle("web/style/index.css"),
    bundle("web/main.ts", { format: "esm", loader: { ".css": "text", ".html": "text", ".svg": "text" } }),
    // A page opened from disk can start only a classic worker.
    bundle("dist/worker/thread.js", { format: "iife", define: { "import.meta.url": "location.href" } }),
    // With no conditions it takes the entry points that carry the WebAssembly and the worker.
    existsSync(join(dist, "element/index.js"))
      ? bundle("dist/element/index.js", { format: "esm", conditions: undefined })
      : undefined,
  ]);
  if (/<!--|<\/script/i.test(code.text))
    throw new BuildError("the viewer's code holds text that would end its element");
  // A saved page and the element's script travel without the package, so they carry the licences themselves.
  const licences = addPackageLicences([...code.inputs, ...(element?.inputs ?? [])]);
  if (element) writeFileSync(join(dist, "element.js"), `${element.text}/*!\n${licences.replaceAll("*/", "* /")}*/\n`);
  const scripts = [
    `<script type="text/plain" id="licences">\n${licences}</script>`,
    embed("wasm", readFileSync(join(dist, "rigreel.wasm"))),
    embed("worker", Buffer.from(worker.text)),
    ...SAMPLES.map((name) => embed(name, readFileSync(join(root, "examples", "assets", name)))),
    `<script type="module">${code.text}</script>`,
  ];
  const page = readFileSync(join(root, "web", "index.html"), "utf8")
    .replace("<!-- style -->", () => `<style>${style.text}</style>`)
    .replace("<!-- scripts -->", () => scripts.join("\n"));
  // A running server must never read half a page.
  const file = join(dist, "viewer.html");
  writeFileSync(`${file}.part`, page);
  renameSync(`${file}.part`, file);
}
