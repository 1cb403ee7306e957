// A retargeted clip beside Three.js playing the source clip on its own figure, and retarget() beside load().
import { readFileSync } from "node:fs";
import { findHumanoid, load } from "rigreel";
import { AnimationMixer, Euler, MathUtils, Quaternion } from "three";
import { Fbx } from "../js/support/fbx-writer.mjs";
import { parseWithThree } from "./fbx.mjs";
import { bestOf, costRatio, hasTargets, playedTimes, shortName, speedUp } from "./measure.mjs";
import { mixamoForm } from "./mixamo-form.mjs";

const FRAMES = 2000;

/** The character is a second copy of the source, so that every joint of the motion has one to go to. */
async function frameRows(name, bytes, target) {
  const [source, character] = [await load(bytes), await load(bytes)];
  if (!source.defaultClip || !findHumanoid(source)) return [];
  const model = parseWithThree(bytes);
  const [played] = model.animations;
  const mixer = new AnimationMixer(model);
  mixer.clipAction(played).play();
  const clip = character.retarget(source.clips.find((each) => each.name === played.name) ?? source.defaultClip);
  const pose = character.createPose();
  const times = playedTimes(FRAMES, played.duration);
  const best = await bestOf(
    25,
    () => {
      for (let i = 0; i < FRAMES; i++) pose.sample(clip, times[i]);
    },
    () => {
      for (let i = 0; i < FRAMES; i++) {
        mixer.update(1 / 60);
        model.updateMatrixWorld();
      }
    },
  );
  const [ours, theirs] = best.map((milliseconds) => (milliseconds * 1000) / FRAMES);
  return [speedUp(`${name}: a retargeted frame`, "AnimationMixer.update", ours, theirs, "µs", target)];
}

/** A minute of the mocap figure's skeleton with no skin, keyed at 30 frames a second, as a motion is downloaded. */
async function minuteOf(bytes) {
  const scene = await load(bytes);
  const { count, names, parents } = scene.nodes;
  const times = Array.from({ length: 60 * 30 + 1 }, (_, frame) => frame / 30);
  const { translations, rotations } = scene.bake(0, { times: times.map((time) => time % scene.clips[0].duration) });
  const rest = scene.createPose();
  const fbx = new Fbx({ unit: 100 });
  const clip = fbx.clip("minute");
  const degreesOf = (numbers, item) => {
    const { x, y, z } = new Euler().setFromQuaternion(new Quaternion().fromArray(numbers, item * 4), "ZYX");
    return [x, y, z].map(MathUtils.radToDeg);
  };
  const curves = (vectorAt) => {
    const vectors = times.map((_, frame) => vectorAt(frame * count));
    return Object.fromEntries(["x", "y", "z"].map((axis, i) => [axis, { times, values: vectors.map((v) => v[i]) }]));
  };
  const joints = [];
  for (let node = 0; node < count; node++) {
    const { translation, scale } = rest.node(node);
    const rotation = degreesOf(rest.rotations, node);
    joints.push(fbx.joint(names[node], { parent: joints[parents[node]], translation, rotation, scale }));
    clip.animate(
      joints[node],
      "Lcl Rotation",
      curves((first) => degreesOf(rotations, first + node)),
    );
    if (node === findHumanoid(scene).hips)
      clip.animate(
        joints[node],
        "Lcl Translation",
        curves((first) => translations.subarray((first + node) * 3)),
      );
  }
  scene.dispose();
  return fbx.binary({ compress: true });
}

/** Both scenes are new in each round, so that nothing is known yet of either figure. */
async function setUpRow(motionBytes, characterBytes) {
  let source;
  let character;
  const [, loading, retargeting] = await bestOf(
    40,
    async () => {
      character = await load(characterBytes);
    },
    async () => {
      source = await load(motionBytes);
    },
    () => {
      character.retarget(source.defaultClip);
      return () => {
        for (const scene of [source, character]) scene.dispose();
      };
    },
  );
  return costRatio("retarget() of a minute's motion", "load() of it", retargeting, loading, "ms", 2);
}

export default async function measure({ files, mocap }) {
  const rows = [];
  for (const path of files)
    rows.push(...(await frameRows(shortName(path), new Uint8Array(readFileSync(path)), hasTargets(path) && 6)));
  rows.push(...(await frameRows("Mixamo's form", mixamoForm(), 6)));
  const bytes = readFileSync(mocap);
  return [...rows, await setUpRow(await minuteOf(bytes), bytes)];
}
