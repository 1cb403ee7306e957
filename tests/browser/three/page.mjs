// The page's half of the Three.js tests: a small canvas for each back end, and one playback at a time.
import { load } from "rigreel";
import { configureRenderer, createPlayback } from "rigreel/three";
import * as THREE from "three";

const SIDE = 64;
const setups = {};
const copy = new OffscreenCanvas(SIDE, SIDE).getContext("2d", { willReadFrequently: true });

async function createSetup(backend) {
  const { WebGPURenderer } = backend === "webgl" ? {} : await import("three/webgpu");
  const renderer = WebGPURenderer
    ? new WebGPURenderer({ forceWebGL: backend === "tsl-webgl" })
    : new THREE.WebGLRenderer();
  renderer.setSize(SIDE, SIDE, false);
  const setup = await configureRenderer(renderer);
  if (setup.backend !== (backend === "webgpu" ? "webgpu" : "webgl"))
    throw new Error(`${backend} runs on ${setup.backend}`);
  return setup;
}

export const view = {
  THREE,
  createPlayback,

  /** The camera looks along -Z and sees x and y from -2 to 2. */
  async open(backend, url, options = {}) {
    this.close();
    setups[backend] ??= await createSetup(backend);
    Object.assign(this, setups[backend]);
    this.scene = await load(await (await fetch(url)).arrayBuffer(), { space: options.space });
    this.playback = await createPlayback(this.scene, { three: this.three, ...options });
    this.world = new THREE.Scene().add(this.playback.group);
    this.world.background = new THREE.Color(0);
    this.camera = new THREE.OrthographicCamera(-2, 2, 2, -2, 0.1, 20);
    this.lookFrom([0, 0, 10]);
  },

  lookFrom(position) {
    this.camera.position.set(...position);
    this.camera.lookAt(0, 0, 0);
  },

  /** The picture's rgba bytes, as base64. */
  async draw() {
    // WebGPURenderer updates lights and skeletons once an animation frame.
    if (this.renderer.backend) await new Promise(requestAnimationFrame);
    this.renderer.render(this.world, this.camera);
    copy.drawImage(this.renderer.domElement, 0, 0);
    return btoa(String.fromCharCode(...copy.getImageData(0, 0, SIDE, SIDE).data));
  },

  close() {
    this.playback?.dispose();
    this.scene?.dispose();
  },
};
