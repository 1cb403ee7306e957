// Converting to GLB: each FBX file beside Three.js's FBXLoader and GLTFExporter, and the warehouse beside its own load.
// And reading each result, beside GLTFLoader.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { load } from "rigreel";
import { loadGltf, toGLB } from "rigreel/gltf";
import { GLTFExporter } from "three/addons/exporters/GLTFExporter.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { parseWithThree } from "./fbx.mjs";
import { bestOf, costRatio, figure, hasTargets, shortName, speedUp } from "./measure.mjs";

// GLTFExporter reads its own Blobs with this, which Node lacks.
globalThis.FileReader ??= class {
  async readAsArrayBuffer(blob) {
    this.result = await blob.arrayBuffer();
    this.onloadend();
  }
};

async function convertWithThree(bytes) {
  const model = parseWithThree(bytes);
  model.traverse(({ material = [] }) => {
    for (const each of [material].flat()) for (const key in each) if (each[key]?.isTexture) each[key] = null;
  });
  // The loader numbers its morph tracks, and the exporter refuses any that is not named.
  for (const track of model.animations.flatMap(({ tracks }) => tracks)) {
    const [, node, index] = track.name.match(/^(.*)\.morphTargetInfluences\[(\d+)\]$/) ?? [];
    if (!node) continue;
    const name = Object.keys(model.getObjectByName(node).morphTargetDictionary)[index];
    track.name = `${node}.morphTargetInfluences[${name}]`;
  }
  const { warn } = console;
  console.warn = () => {};
  try {
    return await new GLTFExporter().parseAsync(model, { binary: true, animations: model.animations });
  } finally {
    console.warn = warn;
  }
}

async function convert(bytes, options) {
  const scene = await load(bytes);
  try {
    return (await toGLB(scene, options)).bytes;
  } finally {
    scene.dispose();
  }
}

async function readingRow(name, glb, rounds) {
  const loader = new GLTFLoader();
  const [ours, theirs] = await bestOf(
    rounds,
    async () => (await loadGltf(glb)).dispose,
    async () => void (await loader.parseAsync(glb.buffer, "")),
  );
  return speedUp(`${name}: loadGltf() of the GLB`, "GLTFLoader.parse", ours, theirs, "ms");
}

async function characterRows(path) {
  const name = shortName(path);
  const bytes = new Uint8Array(readFileSync(path));
  const ourSide = () => convert(bytes, { images: false });
  const theirSide = () => convertWithThree(bytes);
  const [ours, theirs] = await bestOf(bytes.length > 2e6 ? 8 : 40, ourSide, theirSide);
  const sizes = [await ourSide(), await convert(bytes, { images: false, compress: true }), await theirSide(), bytes];
  const [plain, compressed, peer, source] = sizes.map(({ byteLength }) => byteLength / 1000);
  const peerName = "FBXLoader and GLTFExporter";
  return [
    costRatio(`${name}: load() and toGLB()`, peerName, ours, theirs, "ms", hasTargets(name) ? 0.5 : undefined),
    costRatio(`${name}: size of the GLB`, peerName, plain, peer, "kB"),
    costRatio(
      `${name}: size with meshopt`,
      "the FBX file",
      compressed,
      source,
      "kB",
      name === "mocap-figure" ? 0.25 : undefined,
    ),
    await readingRow(name, sizes[0], 40),
  ];
}

/** In a new process, which loads and converts once. */
function peakMegabytes(path) {
  const script = `
    import { readFileSync } from "node:fs";
    import { load } from "rigreel";
    import { toGLB } from "rigreel/gltf";
    await toGLB(await load(readFileSync(process.argv[1])));
    console.log(process.resourceUsage().maxRSS * 1024 / 1e6);`;
  const cwd = new URL(".", import.meta.url);
  return Number(execFileSync(process.execPath, ["--input-type=module", "-e", script, path], { cwd }));
}

async function warehouseRows(path) {
  const peak = peakMegabytes(path);
  const bytes = readFileSync(path);
  let size = 0;
  const [ours, theirs] = await bestOf(
    3,
    async () => {
      size = (await convert(bytes)).length;
    },
    async () => (await load(bytes)).dispose,
  );
  return [
    costRatio("warehouse: load() and toGLB()", "load() alone", ours, theirs, "ms", 20),
    figure("warehouse: peak memory of converting", peak, "MB", 1500),
    figure("warehouse: size of the GLB", size / 1e6, "MB"),
    figure("warehouse: size with meshopt", (await convert(bytes, { compress: true })).length / 1e6, "MB"),
    await readingRow("warehouse", await convert(bytes, { images: false }), 3),
  ];
}

export default async function measure({ files, warehouse }) {
  const rows = [];
  for (const path of files) rows.push(...(await characterRows(path)));
  return warehouse ? [...rows, ...(await warehouseRows(warehouse))] : rows;
}
