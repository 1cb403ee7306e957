// rigreel/three under each bundler, beside a Three.js that has "three/webgpu" and one that has not.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import * as vite from "vite";
import webpack from "webpack";
import { newFolder } from "../../js/support/installed.mjs";
import { figure } from "../../js/support/three-skins.mjs";
import { launchChromium, openPage, root, serve } from "../support.mjs";

const browser = await launchChromium();
after(() => browser.close());

// Only one copy of Three.js may be bundled, or the namespace would not know the playback's objects.
const APP = `
import { load } from "rigreel";
import { createPlayback, createRenderer } from "rigreel/three";
globalThis.result = createRenderer().then(async ({ renderer, backend, three }) => {
  const { group } = await createPlayback(await load(Uint8Array.from(${JSON.stringify([...figure().binary()])})));
  renderer.render(new three.Scene().add(group), new three.PerspectiveCamera().translateZ(9));
  return [backend, group instanceof three.Group, renderer.info.render.triangles >= 6];
});`;
const pageWith = (script) =>
  `<!doctype html><link rel="icon" href="data:,"><script type="module" src="${script}"></script>`;

function createProject(three) {
  const project = newFolder();
  after(() => rmSync(project, { recursive: true }));
  mkdirSync(join(project, "src"));
  for (const name of ["dist", "package.json"]) {
    cpSync(join(root, name), join(project, "node_modules/rigreel", name), { recursive: true });
  }
  symlinkSync(join(root, "node_modules", three), join(project, "node_modules/three"));
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  writeFileSync(join(project, "src/index.js"), APP);
  writeFileSync(join(project, "index.html"), pageWith("/src/index.js"));
  return project;
}

async function served(t, folder, pages) {
  const server = await serve({ folders: { "/": folder }, pages });
  t.after(server.close);
  return server.url;
}

/** Each gives the address of the application. */
const BUNDLERS = {
  async "Vite's build"(t, project) {
    await vite.build({ root: project, logLevel: "error", build: { minify: false } });
    return served(t, join(project, "dist"));
  },
  async "Vite's development server"(t, project, optimizeDeps) {
    // A build leaves this set, and Vite would take it to mean production.
    delete process.env.NODE_ENV;
    const server = await vite.createServer({
      root: project,
      logLevel: "error",
      optimizeDeps,
      server: { host: "127.0.0.1" },
    });
    t.after(() => server.close());
    return (await server.listen()).resolvedUrls.local[0];
  },
  async webpack(t, project) {
    const path = join(project, "webpack");
    const stats = await promisify(webpack)({ context: project, mode: "none", output: { path, publicPath: "/" } });
    assert.deepEqual(stats.toJson({ all: false, errors: true }).errors, []);
    return served(t, path, { "/": pageWith("/main.js") });
  },
  esbuild(t, project) {
    const { outputFiles, warnings } = buildSync({
      absWorkingDir: project,
      entryPoints: ["src/index.js"],
      bundle: true,
      write: false,
    });
    assert.deepEqual(warnings, []);
    return served(t, project, { "/": pageWith("/main.js"), "/main.js": outputFiles[0].text });
  },
};

async function assertDraws(t, url, backend) {
  const { page, errors } = await openPage(browser, url);
  t.after(() => page.close());
  assert.deepEqual([await page.evaluate(() => globalThis.result), errors], [[backend, true, true], []]);
}

const [oldest, latest] = ["three-oldest", "three"].map(createProject);
for (const [name, bundle] of Object.entries(BUNDLERS)) {
  test(`${name} draws with the oldest Three.js`, async (t) => assertDraws(t, await bundle(t, oldest), "webgl"));
  test(`${name} draws with WebGPU`, async (t) =>
    assertDraws(t, await bundle(t, latest, { include: ["three/webgpu"] }), "webgpu"));
}

test("Vite's development server gets WebGL rather than two copies of Three.js", async (t) =>
  assertDraws(t, await BUNDLERS["Vite's development server"](t, latest), "webgl"));
