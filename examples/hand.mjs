// Prints where the character's right hand is during its wave, in metres: node examples/hand.mjs
import { readFile } from "node:fs/promises";
import { load } from "rigreel";

const scene = await load(await readFile(new URL("assets/character.fbx", import.meta.url)));
const pose = scene.createPose();
const hand = scene.nodes.indexOf("RightHand");
const wave = scene.clips.find((clip) => clip.name === "Wave") ?? scene.clips[0];
for (let frame = 0; frame <= wave.duration * 5; frame++) {
  const [x, y, z] = pose.sample(wave, frame / 5).worldMatrices.subarray(hand * 16 + 12);
  console.log(`${(frame / 5).toFixed(1)} s  ${x.toFixed(3)} ${y.toFixed(3)} ${z.toFixed(3)}`);
}
scene.dispose();
