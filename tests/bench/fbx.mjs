// rigreel beside Three.js on one FBX file. It runs in Node and in a browser.
import { load } from "rigreel";
import { AnimationMixer, LoadingManager, Texture, Vector3 } from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { bestOf, playedTimes, scatteredTimes, speedUp } from "./measure.mjs";

// Neither side decodes or fetches images.
const manager = new LoadingManager().addHandler(/./, { setPath() {}, load: () => new Texture() });

export function parseWithThree(bytes) {
  const { warn } = console;
  console.warn = () => {};
  // The loader reads `window`, which in Node must not stay behind and mislead another peer.
  const inNode = typeof window === "undefined";
  if (inNode) globalThis.window = globalThis;
  try {
    return new FBXLoader(manager).parse(bytes.buffer, "");
  } finally {
    console.warn = warn;
    if (inNode) globalThis.window = undefined;
  }
}

export async function loadForDrawing(bytes) {
  const scene = await load(bytes);
  for (const mesh of scene.meshes) mesh.skin?.pack(4);
  const pose = scene.createPose();
  if (scene.clips.length > 0) pose.sample(0, 0);
  return () => scene.dispose();
}

async function sampleRows(name, scene, model, targets) {
  const clip = model.animations[0];
  if (!clip) return [];
  const pose = scene.createPose();
  const mixer = new AnimationMixer(model);
  mixer.clipAction(clip).play();
  const ours = scene.clips.find((each) => each.name === clip.name) ?? scene.clips[0];
  const count = 2000;
  const sample = (times) => () => {
    for (let i = 0; i < count; i++) pose.sample(ours, times[i]);
  };
  const scattered = scatteredTimes(count, clip.duration);
  const [played, mixed, sought, set] = await bestOf(
    15,
    sample(playedTimes(count, clip.duration)),
    () => {
      for (let i = 0; i < count; i++) {
        mixer.update(1 / 60);
        model.updateMatrixWorld();
      }
    },
    sample(scattered),
    () => {
      for (let i = 0; i < count; i++) {
        mixer.setTime(scattered[i]);
        model.updateMatrixWorld();
      }
    },
  );
  pose.dispose();
  const each = (milliseconds) => (milliseconds * 1000) / count;
  return [
    speedUp(`${name}: sample() at 60 fps`, "AnimationMixer.update", each(played), each(mixed), "µs", targets && 20),
    speedUp(`${name}: sample() scattered`, "AnimationMixer.setTime", each(sought), each(set), "µs", targets && 20),
  ];
}

async function deformRows(name, scene, model, targets) {
  const skinned = [];
  model.traverse((object) => object.isSkinnedMesh && skinned.push(object));
  const nodes = [...scene.nodes.meshes.keys()].filter((node) => scene.meshes[scene.nodes.meshes[node]]?.skin);
  if (skinned.length === 0 || nodes.length === 0) return [];
  const pose = scene.createPose();
  if (scene.clips.length > 0) pose.sample(0, scene.clips[0].duration / 3);
  const ourCount = nodes.reduce((sum, node) => sum + pose.deform(node).positions.length / 3, 0);
  const theirCount = skinned.reduce((sum, mesh) => sum + mesh.geometry.attributes.position.count, 0);
  const [ourRuns, theirRuns] = [Math.ceil(400000 / ourCount), Math.ceil(40000 / theirCount)];
  const point = new Vector3();
  const [ours, theirs] = await bestOf(
    15,
    () => {
      for (let run = 0; run < ourRuns; run++) for (const node of nodes) pose.deform(node);
    },
    () => {
      for (let run = 0; run < theirRuns; run++) {
        for (const mesh of skinned) {
          for (let i = 0, { count } = mesh.geometry.attributes.position; i < count; i++)
            mesh.getVertexPosition(i, point);
        }
      }
    },
  );
  const [ourTime, theirTime] = [(ours * 1e6) / (ourRuns * ourCount), (theirs * 1e6) / (theirRuns * theirCount)];
  return [speedUp(`${name}: deform() per vertex`, "getVertexPosition", ourTime, theirTime, "ns", targets && 15)];
}

/**
 * Measure these for every file before any loadRow(): the garbage of many loads slows the peer's mixer, which would
 * flatter rigreel. In both, `bytes` must fill its buffer.
 */
export async function poseRows(name, bytes, { targets = true } = {}) {
  const scene = await load(bytes);
  const model = parseWithThree(bytes);
  const rows = [...(await sampleRows(name, scene, model, targets)), ...(await deformRows(name, scene, model, targets))];
  scene.dispose();
  return rows;
}

export async function loadRow(name, bytes, { targets = true } = {}) {
  const [ours, theirs] = await bestOf(
    bytes.length > 2e6 ? 12 : 40,
    () => loadForDrawing(bytes),
    () => void parseWithThree(bytes),
  );
  return speedUp(`${name}: load()`, "FBXLoader.parse", ours, theirs, "ms", targets && 10);
}
