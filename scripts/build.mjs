// `npm run build`: writes dist/.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { buildJs } from "./support/build-js.mjs";
import { buildWasm } from "./support/build-wasm.mjs";
import { dist, main } from "./support/system.mjs";

await main(async () => {
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  await buildWasm();
  await buildJs();
  const viewer = new URL("build-viewer.mjs", import.meta.url);
  if (existsSync(viewer)) await (await import(viewer.href)).buildViewer();
});
