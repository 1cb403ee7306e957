// What a page pays for a character, up to the matrices that the GPU gets: the binding beside Three.js's own loader,
// mixer, updateMatrixWorld() and skeleton.update(). Neither side decodes images or draws.
// Run alone: node tests/bench/frame.mjs FILE.fbx...
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { load } from "rigreel";
import { createCrowdPlayback, createPlayback } from "rigreel/three";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { parseWithThree } from "./fbx.mjs";
import { bestOf, hasTargets, playedTimes, scatteredTimes, shortName, speedUp } from "./measure.mjs";

const FRAMES = 1000;
const CHARACTERS = 1000;
const FRAME_SECONDS = 1 / 60;

/** What a renderer does to a world before it draws: its matrices, and then each skeleton once. */
function frameOf(world) {
  const found = new Set();
  world.traverse(({ skeleton }) => skeleton && found.add(skeleton));
  const skeletons = [...found];
  return () => {
    world.updateMatrixWorld();
    for (let i = 0; i < skeletons.length; i++) skeletons[i].update();
  };
}

/** With `weights`, as many copies of the clip, each at its own time. */
function mixerOf(model, clip, weights = [1]) {
  const mixer = new THREE.AnimationMixer(model);
  for (const [layer, weight] of weights.entries()) {
    const action = mixer.clipAction(layer === 0 ? clip : clip.clone());
    Object.assign(action.play(), { weight, time: (layer * clip.duration) / weights.length });
  }
  return mixer;
}

async function loadRow(name, bytes, targets) {
  const [ours, theirs] = await bestOf(
    bytes.length > 2e6 ? 12 : 40,
    async () => {
      const scene = await load(bytes);
      const playback = await createPlayback(scene, { three: THREE });
      return () => [playback.dispose(), scene.dispose()];
    },
    () => {
      const model = parseWithThree(bytes);
      mixerOf(model, model.animations[0]).update(0);
    },
  );
  return speedUp(
    `${name}: load() and createPlayback()`,
    "FBXLoader.parse and a mixer",
    ours,
    theirs,
    "ms",
    targets && 8,
  );
}

/** Microseconds a frame on each side. `play` shows a frame of the playback, by its number. */
async function frameTimes(playback, play, model, mixer) {
  const ourFrame = frameOf(new THREE.Scene().add(playback.group));
  const theirFrame = frameOf(new THREE.Scene().add(model));
  const times = await bestOf(
    30,
    () => {
      for (let frame = 0; frame < FRAMES; frame++) {
        play(frame);
        ourFrame();
      }
    },
    () => {
      for (let frame = 0; frame < FRAMES; frame++) {
        mixer.update(FRAME_SECONDS);
        theirFrame();
      }
    },
  );
  mixer.stopAllAction();
  return times.map((milliseconds) => (milliseconds * 1000) / FRAMES);
}

async function frameRows(name, scene, model, targets) {
  const [theirClip] = model.animations;
  const clip = scene.clips.find((each) => each.name === theirClip.name) ?? scene.clips[0];
  const playback = await createPlayback(scene, { three: THREE, clip });
  const [early, late] = [0, theirClip.duration / 2].map((start) => playedTimes(FRAMES, theirClip.duration, start));
  const layers = [0.6, 0.4].map((weight) => ({ clip, time: 0, weight }));
  const mix = (frame) => {
    layers[0].time = early[frame];
    layers[1].time = late[frame];
    playback.mix(layers);
  };
  const sought = await frameTimes(playback, (frame) => playback.seek(early[frame]), model, mixerOf(model, theirClip));
  const mixed = await frameTimes(playback, mix, model, mixerOf(model, theirClip, [0.6, 0.4]));
  playback.dispose();
  return [
    speedUp(
      `${name}: seek() and matrix update`,
      "a mixer, matrix update and skeletons",
      ...sought,
      "µs",
      targets && 12,
    ),
    speedUp(`${name}: two clips mixed and drawn`, "two actions, the same", ...mixed, "µs", targets && 10),
  ];
}

async function crowdRow(name, scene, model, targets) {
  const [theirClip] = model.animations;
  const clip = scene.clips.find((each) => each.name === theirClip.name) ?? scene.clips[0];
  const starts = scatteredTimes(CHARACTERS, theirClip.duration);
  const crowd = await createCrowdPlayback(scene, { three: THREE, count: CHARACTERS, clips: [clip] });
  const ourFrame = frameOf(new THREE.Scene().add(crowd.group));
  const world = new THREE.Scene();
  const mixers = Array.from(starts, (start, character) => {
    const copy = clone(model).translateX(character);
    world.add(copy);
    crowd.setMatrixAt(character, new THREE.Matrix4().makeTranslation(character, 0, 0));
    return mixerOf(copy, theirClip).update(start);
  });
  const theirFrame = frameOf(world);
  const { times } = crowd;
  times.set(starts);
  const [ours, theirs] = await bestOf(
    20,
    () => {
      for (let i = 0; i < CHARACTERS; i++) times[i] = (times[i] + FRAME_SECONDS) % theirClip.duration;
      crowd.update();
      ourFrame();
    },
    () => {
      for (const mixer of mixers) mixer.update(FRAME_SECONDS);
      theirFrame();
    },
  );
  crowd.dispose();
  const peer = "SkeletonUtils.clone()s with mixers";
  return speedUp(`${name}: a frame of 1,000 in createCrowdPlayback()`, peer, ours, theirs, "ms", targets && 20);
}

export default async function measure({ files }) {
  const rows = [];
  // Frames come first, since the garbage of many loads or clones slows the peer in the rows after them.
  for (const kind of ["frame", "load", "crowd"]) {
    for (const path of files) {
      const name = shortName(path);
      const targets = hasTargets(name) || undefined;
      const bytes = new Uint8Array(readFileSync(path));
      const model = parseWithThree(bytes);
      if (model.animations.length === 0) continue;
      const scene = await load(bytes);
      if (kind === "frame") rows.push(...(await frameRows(name, scene, model, targets)));
      else if (kind === "load") rows.push(await loadRow(name, bytes, targets));
      else if (scene.meshes.length > 0) rows.push(await crowdRow(name, scene, model, targets));
      scene.dispose();
    }
  }
  return rows;
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? "").href)
  console.table(await measure({ files: process.argv.slice(2) }), ["work", "ours", "theirs", "unit", "ratio", "target"]);
