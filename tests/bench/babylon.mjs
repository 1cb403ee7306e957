// Loading beside Babylon.js's FBX loader. It is large and only this needs it, so it is installed on first use.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { loadForDrawing } from "./fbx.mjs";
import { bestOf, shortName, speedUp } from "./measure.mjs";

const VERSION = "9.33.1";

async function importBabylon(scratch) {
  const folder = join(scratch, `babylon-${VERSION}`);
  if (!existsSync(join(folder, "peer.mjs"))) {
    console.error(`Installing Babylon.js ${VERSION} into ${folder}`);
    mkdirSync(folder, { recursive: true });
    const packages = ["core", "loaders"].map((name) => `@babylonjs/${name}@${VERSION}`);
    execFileSync("npm", ["install", "--prefix", folder, "--no-audit", "--no-fund", ...packages], {
      stdio: ["ignore", 2, 2],
    });
    writeFileSync(
      join(folder, "peer.mjs"),
      `export { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
      export { Logger } from "@babylonjs/core/Misc/logger.js";
      export { Scene } from "@babylonjs/core/scene.js";
      export { FBXFileLoader } from "@babylonjs/loaders/FBX/index.js";`,
    );
  }
  return import(pathToFileURL(join(folder, "peer.mjs")));
}

export default async function measure({ files, scratch }) {
  const { FBXFileLoader, Logger, NullEngine, Scene } = await importBabylon(scratch);
  Logger.LogLevels = Logger.NoneLogLevel;
  const engine = new NullEngine();
  const rows = [];
  for (const path of files) {
    const bytes = new Uint8Array(readFileSync(path));
    const [ours, theirs] = await bestOf(
      bytes.length > 2e6 ? 8 : 25,
      () => loadForDrawing(bytes),
      async () => {
        const scene = new Scene(engine);
        const { meshes } = await new FBXFileLoader().importMeshAsync(null, scene, bytes.buffer, "");
        if (meshes.length === 0) throw new Error(`Babylon.js found no mesh in ${path}`);
        return () => scene.dispose();
      },
    );
    rows.push(speedUp(`${shortName(path)}: load()`, `Babylon.js ${VERSION}`, ours, theirs, "ms"));
  }
  engine.dispose();
  return rows;
}
