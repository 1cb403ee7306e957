// Plays the bundled character with Three.js. The page owns the clock; rigreel only draws the moment that it is given.
import { load } from "rigreel";
import { createPlayback } from "rigreel/three";
import * as THREE from "three";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const button = /** @type {HTMLButtonElement} */ (document.querySelector("button"));
const slider = /** @type {HTMLInputElement} */ (document.querySelector("input"));
const readout = /** @type {HTMLOutputElement} */ (document.querySelector("output"));

const response = await fetch("../assets/character.fbx");
const scene = await load(await response.arrayBuffer());
const playback = await createPlayback(scene, { three: THREE });
const duration = playback.clip?.duration || 1;
slider.max = String(duration);

const world = new THREE.Scene().add(playback.group);
world.background = new THREE.Color(0xdfe6ee);
const { center, radius } = new THREE.Box3().setFromObject(playback.group).getBoundingSphere(new THREE.Sphere());
const camera = new THREE.PerspectiveCamera(35, 1, radius / 10, radius * 20);
camera.position.set(1.4, 0.6, 3).multiplyScalar(radius).add(center);
camera.lookAt(center);

const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
new ResizeObserver(() => {
  renderer.setSize(canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio, false);
  camera.aspect = canvas.clientWidth / canvas.clientHeight;
  camera.updateProjectionMatrix();
}).observe(canvas);

let playing = true;
/** @param {boolean} value */
function setPlaying(value) {
  playing = value;
  button.textContent = playing ? "Pause" : "Play";
}
button.onclick = () => setPlaying(!playing);
slider.oninput = () => {
  setPlaying(false);
  playback.seek(slider.valueAsNumber);
};

let lastMilliseconds = performance.now();
renderer.setAnimationLoop((milliseconds) => {
  if (playing) playback.seek((playback.time + Math.max(0, milliseconds - lastMilliseconds) / 1000) % duration);
  lastMilliseconds = milliseconds;
  slider.valueAsNumber = playback.time;
  readout.value = `${playback.time.toFixed(2)} s`;
  renderer.render(world, camera);
});
