// What every browser test needs: Chromium, a server on loopback, and the errors that a page reports.
//
//   const server = await serve({ pages: { "/": htmlPage(`<script type="module">import "rigreel";</script>`) } });
//   const browser = await launchChromium();
//   const { page, errors } = await openPage(browser, server.url);
//   ...
//   await browser.close();
//   await server.close();
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve, sep } from "node:path";
import { chromium } from "playwright-core";
import { findChromium } from "../../scripts/support/packages.mjs";
import { root } from "../../scripts/support/system.mjs";

export { root };

const QUIET_FLAGS = [
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

// With fewer of these, WebGPU finds an adapter but its canvas stays blank.
const SWIFTSHADER_FLAGS = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-webgpu-adapter=swiftshader",
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
];

const CONTENT_TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export const importMap = {
  imports: {
    rigreel: "/dist/index.js",
    "rigreel/three": "/dist/three/index.js",
    "rigreel/gltf": "/dist/gltf/index.js",
    "rigreel/bvh": "/dist/bvh/index.js",
    "rigreel/element": "/dist/element/index.js",
    "rigreel/worker": "/dist/worker/index.js",
    three: "/node_modules/three/build/three.module.js",
    "three/webgpu": "/node_modules/three/build/three.webgpu.js",
    "three/tsl": "/node_modules/three/build/three.tsl.js",
    "three/addons/": "/node_modules/three/examples/jsm/",
  },
};

/** A whole page around `body`, with an import map. */
export function htmlPage(body = "", map = importMap) {
  return `<!doctype html><meta charset="utf-8"><script type="importmap">${JSON.stringify(map)}</script>
<body style="margin: 0">${body}</body>`;
}

/** Starts Chromium with WebGL and WebGPU on the CPU. `args` are further flags. */
export function launchChromium({ args = [] } = {}) {
  const executablePath = findChromium();
  if (!executablePath) throw new Error("Chromium is not on PATH. Install it, or set RIGREEL_CHROMIUM to its path.");
  return chromium.launch({ executablePath, args: [...QUIET_FLAGS, ...SWIFTSHADER_FLAGS, ...args] });
}

/** Reads `path` from the folder with the longest matching prefix, or gives undefined. */
async function readMounted(folders, path) {
  const prefix = Object.keys(folders)
    .filter((candidate) => path.startsWith(candidate))
    .sort((a, b) => b.length - a.length)[0];
  const folder = resolve(root, folders[prefix]);
  const file = join(folder, path.slice(prefix.length), path.endsWith("/") ? "index.html" : "");
  return file.startsWith(folder + sep) ? readFile(file).catch(() => undefined) : undefined;
}

/**
 * Serves on 127.0.0.1, and resolves to `{ url, close }`, where `url` has no final slash.
 * - `pages` maps paths to strings or bytes, and is read at each request. "/" is an empty htmlPage() unless it or a
 *   folder for "/" is given.
 * - `folders` maps path prefixes such as "/files/" to folders. "/" is the project unless given.
 * - `headers` go on every response.
 */
export async function serve({ pages = {}, folders = {}, headers = {} } = {}) {
  const defaults = { "/favicon.ico": "", ...(!folders["/"] && { "/": htmlPage() }) };
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://127.0.0.1").pathname);
    const body = pages[path] ?? defaults[path] ?? (await readMounted({ "/": root, ...folders }, path));
    const type = CONTENT_TYPES[extname(path) || ".html"] ?? "application/octet-stream";
    response.writeHead(body === undefined ? 404 : 200, { "content-type": type, ...headers }).end(body);
  });
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      return new Promise((done) => server.close(done));
    },
  };
}

/**
 * Opens `url` in a new context, and resolves to `{ page, errors }`. `errors` gathers the page's console errors and
 * uncaught exceptions as strings. `options` are those of Playwright's `newPage`.
 */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 480, height: 360 }, ...options });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack || String(error)));
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
  });
  await page.goto(url);
  return { page, errors };
}
