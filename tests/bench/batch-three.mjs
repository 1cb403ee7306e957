// The peer of `rigreel sample`: node batch-three.mjs FILE FPS OUT
// Writes every node's world translation, rotation and scale at each frame as raw float32, and the names as OUT.json.
import { readFileSync, writeFileSync } from "node:fs";
import { AnimationMixer, LoopOnce, Quaternion, Vector3 } from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";

// What the loader needs of a browser.
globalThis.window = globalThis.self = globalThis;
globalThis.document = { createElementNS: () => ({ addEventListener() {}, removeEventListener() {} }) };

const [file, fps, out] = process.argv.slice(2);
const bytes = readFileSync(file);
const root = new FBXLoader().parse(bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length), "");
const nodes = [];
root.traverse((node) => node !== root && nodes.push(node));

const [clip] = root.animations;
const mixer = new AnimationMixer(root);
const action = mixer.clipAction(clip).setLoop(LoopOnce).play();
action.clampWhenFinished = true;

const frames = Math.round(clip.duration * fps) + 1;
const values = new Float32Array(frames * nodes.length * 10);
const [translation, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
for (let frame = 0, at = 0; frame < frames; frame++) {
  mixer.setTime(frame / fps);
  root.updateMatrixWorld();
  for (const node of nodes) {
    node.matrixWorld.decompose(translation, rotation, scale);
    translation.toArray(values, at);
    rotation.toArray(values, at + 3);
    scale.toArray(values, at + 7);
    at += 10;
  }
}
writeFileSync(out, values);
writeFileSync(`${out}.json`, JSON.stringify({ frames, names: nodes.map((node) => node.userData.originalName) }));
