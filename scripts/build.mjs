// `npm run build`: writes dist/. With --install-packages it may also install missing system packages.
import { mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { buildWasm } from "./support/build-wasm.mjs";
import { writeLicences } from "./support/licences.mjs";
import { BUILD_PACKAGES, ensureNodeModules, requirePackages } from "./support/packages.mjs";
import { dist, main } from "./support/system.mjs";

const { values } = parseArgs({ options: { "install-packages": { type: "boolean" } } });

await main(async () => {
  requirePackages(BUILD_PACKAGES, { install: values["install-packages"] });
  ensureNodeModules();
  mkdirSync(dist, { recursive: true });
  writeLicences(await buildWasm(["rigreel", "rigreel-fbx"]));
  // These import esbuild, which may not have been installed when this script started.
  await (await import("./support/build-js.mjs")).buildJs();
  await (await import("./build-viewer.mjs")).buildViewer();
});
