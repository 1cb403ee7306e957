// Builds dist/viewer.html: the page, its code, the WebAssembly, the worker and the samples, in one file. Also
// dist/element.js, which is the element with all that it needs.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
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
    target: ["es2022", "chrome123", "firefox125", "safari17.5"],
    // Without tsconfig.json's paths, "rigreel" is the built package, as it is for any user: with esbuild, the
    // entry points that carry the WebAssembly and the worker.
    tsconfigRaw: {},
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
  // A package's "browser" field may switch a file off, and esbuild then lists it under a mark.
  const inputs = Object.keys(metafile.inputs).filter((path) => !path.startsWith("(disabled):"));
  return { text: outputFiles?.[0].text ?? "", inputs };
}

/** In the form that web/files/pieces.ts reads. @param {string} key @param {Buffer} bytes */
function embed(key, bytes) {
  return `<script type="text/plain" data-embedded="${key}">${bytes.toString("base64")}</script>`;
}

/** A running server must never read half a file. @param {string} name @param {string} text */
function writeWhole(name, text) {
  const file = join(dist, name);
  writeFileSync(`${file}.part`, text);
  renameSync(`${file}.part`, file);
}

export async function buildViewer() {
  const [style, boot, program, element] = await Promise.all([
    bundle("web/style/index.css"),
    bundle("web/boot.ts", { format: "iife" }),
    bundle("web/main.ts", { format: "esm" }),
    // The element draws with WebGL alone, so it never imports the larger half of Three.js.
    bundle("dist/element/index.js", { format: "esm", external: ["node:*", "three/webgpu"] }),
  ]);
  // A saved page and the element's script travel without the package, so they carry the licences themselves.
  const licences = addPackageLicences([...program.inputs, ...element.inputs]);
  writeWhole("element.js", `${element.text}/*!\n${licences.replaceAll("*/", "* /")}*/\n`);
  const embedded = [
    `<script type="text/plain" id="licences">\n${licences}</script>`,
    // Every saved page carries the program, and packed it takes less than half the room.
    embed("program", gzipSync(program.text, { level: 9 })),
    ...SAMPLES.map((name) => embed(name, readFileSync(join(root, "examples", "assets", name)))),
  ];
  const page = readFileSync(join(root, "web", "index.html"), "utf8")
    .replace("<!-- head -->", () => `<script>${boot.text}</script>\n<style>${style.text}</style>`)
    .replace("<!-- embedded -->", () => embedded.join("\n"));
  writeWhole("viewer.html", page);
}
