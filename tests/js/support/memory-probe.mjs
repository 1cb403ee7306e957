// Run with --expose-gc by lifetimes.test.mjs. It does what its argument names and prints what it saw of memory.
import { setTimeout } from "node:timers/promises";
import { createScene, load } from "rigreel";
import { characterBytes, readProjectFile } from "./core.mjs";

const memories = [];
WebAssembly.Memory = class extends WebAssembly.Memory {
  constructor(...values) {
    super(...values);
    memories.push(new WeakRef(this));
  }
};

async function measure() {
  for (let round = 0; round < 6; round++) {
    await setTimeout(5);
    globalThis.gc();
  }
  const live = memories.flatMap((memory) => memory.deref() ?? []);
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return {
    made: memories.length,
    wasm: live.reduce((sum, { buffer }) => sum + buffer.byteLength, 0),
    js: heapUsed + arrayBuffers,
  };
}

async function use(bytes) {
  const scene = await load(bytes);
  const pose = scene.createPose().sample(0, 0.5);
  pose.deform(pose.meshes.findIndex((mesh) => mesh >= 0));
  return scene;
}

const recording = readProjectFile("examples/assets/warehouse.raw3d");

const PROBES = {
  async sampling() {
    const poses = [(await use(characterBytes)).createPose(), (await use(recording)).createPose()];
    const sample = (count) => {
      for (let i = 0; i < count; i++) for (const pose of poses) pose.sample(0, (i * 0.37) % 60);
    };
    sample(5000);
    const before = await measure();
    sample(100000);
    return { before, after: await measure() };
  },
  async animating() {
    const scene = await use(characterBytes);
    const animator = scene.createAnimator();
    const gait = animator.blend(
      [
        { clip: "Idle", at: 0 },
        { clip: scene.inPlace("WalkForward"), at: 1 },
      ],
      { markers: { step: 0.5 } },
    );
    animator.layer("Wave", { mask: scene.createMask("Spine") });
    animator.layer("Run", { additive: true });
    const update = (count) => {
      for (let i = 0; i < count; i++) {
        gait.parameter = (i % 7) / 6;
        animator.update(1 / 60).reach("LeftHand", animator.travel);
      }
    };
    update(5000);
    const before = await measure();
    update(100000);
    return { before, after: await measure() };
  },
  async boundingASharedMesh() {
    const positions = new Float32Array(60000 * 3);
    const morphs = [{ shapes: [{ vertices: [0], positionOffsets: [0, 0, 1] }] }];
    const scene = await createScene({ nodes: new Array(200).fill({ mesh: 0 }), meshes: [{ positions, morphs }] });
    const pose = scene.createPose();
    const before = await measure();
    pose.bounds();
    return { before, after: await measure(), nodeCount: pose.scene.nodes.count };
  },
  async rounds() {
    for (let round = 0; round < 50; round++) (await use(characterBytes)).dispose();
    const before = await measure();
    for (let round = 0; round < 1000; round++) (await use(characterBytes)).dispose();
    return { before, after: await measure() };
  },
  async forgetting() {
    (await use(characterBytes)).dispose();
    const before = await measure();
    const scenes = [];
    for (let round = 0; round < 150; round++) scenes.push(await use(characterBytes));
    const during = await measure();
    scenes.length = 0;
    return { before, during, after: await measure() };
  },
  async keepingOnlyAView() {
    const view = (await load(characterBytes)).createPose().sample(0, 0.5).worldMatrices;
    const copy = view.slice();
    await measure();
    for (let round = 0; round < 5; round++) (await load(characterBytes)).createPose().sample(1, 0.25);
    return { unchanged: view.every((value, i) => value === copy[i]) };
  },
};

console.log(JSON.stringify(await PROBES[process.argv[2]]()));
