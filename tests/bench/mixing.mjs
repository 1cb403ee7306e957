// Mixed, bound and in-place clips beside Three.js's mixer, each with the world matrices.
import { readFileSync } from "node:fs";
import { load } from "rigreel";
import { AnimationMixer } from "three";
import { parseWithThree } from "./fbx.mjs";
import { bestOf, hasTargets, playedTimes, shortName, speedUp } from "./measure.mjs";
import { mixamoForm } from "./mixamo-form.mjs";

const FRAMES = 1000;
const ROUNDS = 40;

/** Plays the file's first clip in as many actions as there are weights, each at its own time. */
function threeSide(bytes, weights) {
  const model = parseWithThree(bytes);
  const mixer = new AnimationMixer(model);
  const [clip] = model.animations;
  weights.forEach((weight, i) => {
    mixer.clipAction(clip.clone()).setEffectiveWeight(weight).play().time = (i * clip.duration) / 3;
  });
  const play = () => {
    for (let i = 0; i < FRAMES; i++) {
      mixer.update(1 / 60);
      model.updateMatrixWorld();
    }
  };
  return { play, name: clip.name };
}

async function rowsOf(name, bytes, targets, readsLocals) {
  const [one, two] = [threeSide(bytes, [1]), threeSide(bytes, [0.6, 0.4])];
  const [scene, other] = [await load(bytes), await load(bytes)];
  const clip = scene.clips.find((each) => each.name === one.name) ?? scene.clips[0];
  const [times, laterTimes] = [0, clip.duration / 3].map((start) => playedTimes(FRAMES, clip.duration, start));

  const sample =
    (played, pose = scene.createPose()) =>
    () => {
      for (let i = 0; i < FRAMES; i++) pose.sample(played, times[i]);
    };
  const mixed = scene.createPose();
  const layers = [0.6, 0.4].map((weight) => ({ clip, time: 0.5, weight }));
  const mix = () => {
    for (let i = 0; i < FRAMES; i++) {
      layers[0].time = times[i];
      layers[1].time = laterTimes[i];
      mixed.mix(layers);
    }
  };
  const read = scene.createPose();
  // From here on each sample also writes the local transforms out.
  void read.rotations;

  const [alone, both, ...ours] = await bestOf(
    ROUNDS,
    one.play,
    two.play,
    mix,
    sample(scene.bindClip(other.clips[scene.clips.indexOf(clip)])),
    sample(scene.inPlace(clip)),
    sample(clip, read),
  );
  const row = (work, peer, own, theirs, target) =>
    speedUp(`${name}: ${work}`, peer, (own * 1000) / FRAMES, (theirs * 1000) / FRAMES, "µs", target);
  return [
    row("two clips mixed", "two actions", ours[0], both, targets && 18),
    row("a bound clip", "one action", ours[1], alone, targets && 15),
    row("an in-place clip", "one action", ours[2], alone, targets && 15),
    row("one clip, with its local transforms read", "one action", ours[3], alone, readsLocals && 18),
  ];
}

export default async function measure({ files }) {
  const rows = [];
  for (const path of files)
    rows.push(...(await rowsOf(shortName(path), new Uint8Array(readFileSync(path)), hasTargets(path), false)));
  return [...rows, ...(await rowsOf("Mixamo's form", mixamoForm(), true, true))];
}
