// The packed package, installed outside the checkout, in each kind of page. Only glTF gets any configuration.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import * as vite from "vite";
import webpack from "webpack";
import { arm } from "../js/support/core.mjs";
import { install, newFolder, pack } from "../js/support/installed.mjs";
import { importMap, launchChromium, openPage, serve } from "./support.mjs";

const project = newFolder();
install(project, pack(project), "--prefer-offline", "--ignore-scripts");
const browser = await launchChromium();
after(async () => {
  await browser.close();
  rmSync(project, { recursive: true });
});

const DIST = "/node_modules/rigreel/dist";
const POLICY = { "content-security-policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
const HELPERS = `
const bytes = Uint8Array.from(${JSON.stringify([...arm().fbx.binary()])});
const height = (scene) => scene.createPose().sample("swing", 1).worldMatrices[2 * 16 + 13].toFixed(3);`;
// The hand is 1.5 m from the shoulder, which the clip turns upright.
const HEIGHT = "1.500";

// A scene's clip is foreign to a second copy of the core, and so is its error.
const APP = `
import { load, RigreelError } from "rigreel";
import { RigreelLoader } from "rigreel/three";
import { loadInWorker } from "rigreel/worker";
${HELPERS}
const isOurs = (error) => error instanceof RigreelError && error.code;
globalThis.result = Promise.all([load(bytes), loadInWorker(bytes)]).then(async ([here, there]) => [
  height(here),
  height(there),
  here.bindClip(there.clips[0]).name,
  await loadInWorker(new Uint8Array()).catch(isOurs),
  await new RigreelLoader().loadAsync("/").catch(isOurs),
]);`;
const APP_RESULT = [HEIGHT, HEIGHT, "swing", "EMPTY_FILE", "UNKNOWN_FORMAT"];

// These import other packages, which a bundler must find and fit for a page.
const BUNDLED_APP = `
import { toBVH } from "rigreel/bvh";
import "rigreel/element";
${APP}
globalThis.result = globalThis.result.then(async (results) => {
  const captured = await load(new TextEncoder().encode(toBVH(await load(bytes)).text));
  return [...results, captured.nodes.names[2], typeof customElements.get("rigreel-viewer")];
});`;
const BUNDLED_RESULT = [...APP_RESULT, "hand", "function"];

const GLTF_APP = `
import { load } from "rigreel";
import { loadGltf, toGLB } from "rigreel/gltf";
${HELPERS}
globalThis.result = load(bytes).then(toGLB).then((glb) => loadGltf(glb.bytes)).then(height);`;

const pageWith = (script, type = "module") => `<!doctype html><script type="${type}" src="${script}"></script>`;
mkdirSync(join(project, "src"));
writeFileSync(join(project, "src/index.js"), BUNDLED_APP);
writeFileSync(join(project, "src/gltf.js"), GLTF_APP);
writeFileSync(join(project, "src/plain.js"), APP);
writeFileSync(join(project, "index.html"), pageWith("/src/index.js"));
writeFileSync(join(project, "favicon.ico"), "");

async function resultAt(url) {
  const { page, errors } = await openPage(browser, url);
  try {
    await page.waitForLoadState();
    return { result: await page.evaluate(() => globalThis.result), errors };
  } finally {
    await page.close();
  }
}

async function resultOf({ folder = project, pages, headers }) {
  const server = await serve({ folders: { "/": folder }, pages, headers });
  return resultAt(server.url).finally(server.close);
}

const runScript = (script, { pages, headers } = {}) =>
  resultOf({ pages: { "/": pageWith("/main.js"), "/main.js": `${HELPERS}\n${script}`, ...pages }, headers });

function assertOneWasm(folder) {
  const files = readdirSync(folder, { recursive: true });
  assert.equal(files.filter((file) => file.endsWith(".wasm")).length, 1);
  for (const file of files.filter((name) => name.endsWith(".js"))) {
    assert.ok(!readFileSync(join(folder, file), "utf8").includes("AGFzbQ"), `${file} holds a second copy, as base64`);
  }
}

test("a plain page with an import map", async () => {
  const map = JSON.stringify(importMap).replaceAll('"/dist', `"${DIST}`);
  const page = pageWith("/src/plain.js").replace("<script", `<script type="importmap">${map}</script><script`);
  assert.deepEqual(await resultOf({ pages: { "/": page } }), { result: APP_RESULT, errors: [] });
});

test("a page, its own worker and loadInWorker() under a strict policy, with no isolation", async () => {
  const script = `
    import { load } from "${DIST}/index.js";
    import { loadInWorker } from "${DIST}/worker/index.js";
    const own = new Promise((resolve, onerror) =>
      Object.assign(new Worker("/own.js", { type: "module" }), { onmessage: ({ data }) => resolve(data), onerror }));
    globalThis.result = Promise.all([load(bytes).then(height), loadInWorker(bytes).then(height), own, crossOriginIsolated]);`;
  const own = `import { load } from "${DIST}/index.js";${HELPERS}\npostMessage(height(await load(bytes)));`;
  assert.deepEqual(await runScript(script, { pages: { "/own.js": own }, headers: POLICY }), {
    result: [HEIGHT, HEIGHT, HEIGHT, false],
    errors: [],
  });
});

test("a .wasm that is missing or forbidden says what to do, and a host can supply an address or a module", async () => {
  const script = `
    import { load, setWasmSource } from "${DIST}/index.js";
    const attempt = () => load(bytes).then(height, (error) => error.code + " " + error.message);
    globalThis.result = (async () => {
      const results = [await attempt()];
      setWasmSource("/moved.bin");
      results.push(await attempt());
      setWasmSource(await WebAssembly.compile(await (await fetch("/moved.bin")).arrayBuffer()).catch(() => "/moved.bin"));
      return [...results, await attempt()];
    })();`;
  // Servers of single-page apps answer a missing file with the page.
  const pages = {
    [`${DIST}/rigreel.wasm`]: pageWith(""),
    "/moved.bin": readFileSync(join(project, DIST, "rigreel.wasm")),
  };
  const [missing, ...supplied] = (await runScript(script, { pages })).result;
  assert.match(missing, /^WASM_UNAVAILABLE .*dist\/rigreel\.wasm.*setWasmSource/);
  assert.deepEqual(supplied, [HEIGHT, HEIGHT]);
  const forbidden = await runScript(script, { pages, headers: { "content-security-policy": "default-src 'self'" } });
  assert.match(forbidden.result[1], /^WASM_UNAVAILABLE .*'wasm-unsafe-eval'/);
});

test("Vite's build, under a strict policy", async () => {
  await vite.build({ root: project, logLevel: "error" });
  const folder = join(project, "dist");
  assert.deepEqual(await resultOf({ folder, headers: POLICY }), { result: BUNDLED_RESULT, errors: [] });
  assertOneWasm(folder);
});

test("Vite's development server", async (t) => {
  // A build leaves this set, and Vite would take it to mean production.
  delete process.env.NODE_ENV;
  const server = await vite.createServer({ root: project, logLevel: "error", server: { host: "127.0.0.1" } });
  t.after(() => server.close());
  await server.listen();
  assert.deepEqual(await resultAt(server.resolvedUrls.local[0]), { result: BUNDLED_RESULT, errors: [] });
});

test("webpack, under a strict policy", async () => {
  const folder = join(project, "webpack");
  // Minifying Three.js would take most of this file's time.
  const options = { context: project, mode: "production", output: { path: folder }, optimization: { minimize: false } };
  const { errors, warnings } = (await promisify(webpack)(options)).toJson({ all: false, errors: true, warnings: true });
  assert.deepEqual([...errors, ...warnings.filter(({ message }) => !/size limit|performance/.test(message))], []);
  const pages = { "/": pageWith("/main.js", "text/javascript") };
  assert.deepEqual(await resultOf({ folder, pages, headers: POLICY }), { result: BUNDLED_RESULT, errors: [] });
  assertOneWasm(folder);
});

function esbuild(options) {
  const { outputFiles, warnings } = buildSync({ absWorkingDir: project, bundle: true, write: false, ...options });
  assert.deepEqual(warnings, []);
  return outputFiles[0].text;
}

for (const format of ["iife", "esm"]) {
  test(`esbuild, as ${format}`, async () => {
    const page = pageWith("/main.js", format === "esm" ? "module" : "text/javascript");
    const pages = { "/": page, "/main.js": esbuild({ entryPoints: ["src/index.js"], format }) };
    assert.deepEqual(await resultOf({ pages }), { result: BUNDLED_RESULT, errors: [] });
  });
}

test("esbuild under a strict policy needs the worker's script as a file", async () => {
  const contents = `
    import { loadInWorker } from "rigreel/worker";${HELPERS}
    const attempts = [{}, { createWorker: () => new Worker("/thread.js") }];
    globalThis.result = Promise.all(attempts.map((options) => loadInWorker(bytes, options).then(height, ({ code }) => code)));`;
  const pages = {
    "/": pageWith("/main.js"),
    "/main.js": esbuild({ stdin: { contents, resolveDir: project } }),
    "/thread.js": esbuild({ entryPoints: ["rigreel/worker/thread"] }),
  };
  assert.deepEqual((await resultOf({ pages, headers: POLICY })).result, ["WORKER_UNAVAILABLE", HEIGHT]);
});

test("rigreel/gltf bundles with Vite as it is, and with webpack and esbuild once they leave Node's modules out", async () => {
  const folder = join(project, "gltf");
  const build = {
    outDir: folder,
    rollupOptions: { input: join(project, "src/gltf.js"), output: { entryFileNames: "vite.js" } },
  };
  await vite.build({ root: project, logLevel: "error", build });
  const stats = await promisify(webpack)({
    context: project,
    entry: "./src/gltf.js",
    mode: "production",
    output: { path: folder, filename: "webpack.js", publicPath: "/" },
    optimization: { minimize: false },
    plugins: [new webpack.IgnorePlugin({ resourceRegExp: /^node:/ })],
  });
  assert.deepEqual(stats.toJson({ all: false, errors: true }).errors, []);
  writeFileSync(join(folder, "esbuild.js"), esbuild({ entryPoints: ["src/gltf.js"], external: ["node:*"] }));
  for (const script of ["/vite.js", "/webpack.js", "/esbuild.js"])
    assert.deepEqual(
      await resultOf({ folder, pages: { "/": pageWith(script) } }),
      { result: HEIGHT, errors: [] },
      script,
    );
});
