// Our FBXLoader beside Three.js's, from bytes to a Group with its clips. Neither side fetches or decodes images.
//
//   node tests/bench/fbx-loader.mjs FILE...
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { FBXLoader } from "rigreel/three";
import { LoadingManager, Texture } from "three";
import { parseWithThree } from "./fbx.mjs";
import { bestOf, shortName, speedUp } from "./measure.mjs";

const manager = new LoadingManager().addHandler(/./, { setPath() {}, load: () => new Texture() });
const loader = Object.assign(new FBXLoader(manager), { onWarning() {} });

/** `bytes` must fill its buffer. */
export async function fbxLoaderRows(name, bytes, { targets = true } = {}) {
  const [ours, theirs] = await bestOf(
    bytes.length > 2e6 ? 12 : 40,
    async () => void (await loader.parseAsync(bytes.buffer)),
    () => void parseWithThree(bytes),
  );
  return [speedUp(`${name}: FBXLoader.parseAsync()`, "FBXLoader.parse", ours, theirs, "ms", targets && 4)];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const path of process.argv.slice(2)) {
    const [{ work, ours, theirs, ratio }] = await fbxLoaderRows(shortName(path), Uint8Array.from(readFileSync(path)));
    console.log(`${work}: ${ours.toFixed(2)} ms beside ${theirs.toFixed(2)} ms, ${ratio.toFixed(1)} times faster`);
  }
}
