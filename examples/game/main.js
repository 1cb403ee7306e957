// The hills, the keys and the camera. The animation is in fox.js.
import { load } from "rigreel";
import { createPlayback } from "rigreel/three";
import * as THREE from "three";
import { animateFox, SPEEDS } from "./fox.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const readout = /** @type {HTMLOutputElement} */ (document.querySelector("output"));

// The hills repeat after this many metres, so the fox can be put back by as much and never leaves them.
const PERIOD = 12;
const WAVE = (2 * Math.PI) / PERIOD;
/** @param {number} x @param {number} z */
const heightAt = (x, z) => 0.8 * Math.sin(x * WAVE) + 0.15 * Math.sin(2 * z * WAVE);

function createHills() {
  const geometry = new THREE.PlaneGeometry(4 * PERIOD, 4 * PERIOD, 160, 160).rotateX(-Math.PI / 2);
  const points = geometry.attributes.position;
  for (let i = 0; i < points.count; i++) points.setY(i, heightAt(points.getX(i), points.getZ(i)));
  geometry.computeVertexNormals();
  const map = new THREE.DataTexture(
    Uint8Array.of(...[235, 255, 255, 235].flatMap((grey) => [grey, grey, grey, 255])),
    2,
    2,
  );
  Object.assign(map, { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, needsUpdate: true });
  map.repeat.setScalar(4 * PERIOD);
  const hills = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color: 0x8fb573, map }));
  hills.receiveShadow = true;
  return hills;
}

const scene = await load(await (await fetch("../assets/character.fbx")).blob());
const playback = await createPlayback(scene, { three: THREE, defaultLight: false });
const fox = animateFox(scene);
const { group } = playback;

const sun = new THREE.DirectionalLight(0xffffff, 2.2);
Object.assign(sun, { castShadow: true, target: group });
sun.shadow.normalBias = 0.04;
sun.shadow.mapSize.setScalar(1024);
const world = new THREE.Scene().add(group, createHills(), sun, new THREE.HemisphereLight(0xffffff, 0x667755, 1.4));
world.background = new THREE.Color(0xdfe9f2);
world.fog = new THREE.Fog(world.background, 6, PERIOD * 1.3);
const camera = new THREE.PerspectiveCamera(35, 1, 0.1, 50);
const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
renderer.shadowMap.enabled = true;
new ResizeObserver(() => {
  renderer.setSize(canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio, false);
  camera.aspect = canvas.clientWidth / canvas.clientHeight;
  camera.updateProjectionMatrix();
}).observe(canvas);

/** @type {Set<string>} */
const held = new Set();
const pointer = new THREE.Vector2();
addEventListener("keydown", (event) => {
  if (event.key === " " && !event.repeat) fox.wave();
  held.add(event.key);
});
addEventListener("keyup", (event) => held.delete(event.key));
addEventListener("blur", () => held.clear());
addEventListener("pointermove", (event) =>
  pointer.set((2 * event.x) / innerWidth - 1, 1 - (2 * event.y) / innerHeight),
);

let speed = 0;
/** @param {number} seconds */
function moveFox(seconds) {
  const gait = held.has("Shift") ? SPEEDS.Run : SPEEDS.Walk;
  speed = THREE.MathUtils.damp(speed, held.has("ArrowUp") ? gait : 0, 6, seconds);
  group.rotation.y += (Number(held.has("ArrowLeft")) - Number(held.has("ArrowRight"))) * 2 * seconds;
  const { position } = group.translateZ(speed * seconds);
  position.x -= PERIOD * Math.round(position.x / PERIOD);
  position.z -= PERIOD * Math.round(position.z / PERIOD);
  position.y = heightAt(position.x, position.z);
  sun.position.set(3, 6, 4).add(position);
  camera.position.set(0.8, 2.1, 3.6).add(position);
  camera.lookAt(position.x, position.y + 0.7, position.z);
  camera.updateMatrixWorld();
}

const point = new THREE.Vector3();
const raycaster = new THREE.Raycaster();
/** The height of the ground, in the fox's own space. @param {number} x @param {number} z */
function groundAt(x, z) {
  group.localToWorld(point.set(x, 0, z));
  return heightAt(point.x, point.z) - group.position.y;
}

let lastMilliseconds = performance.now();
renderer.setAnimationLoop((milliseconds) => {
  const seconds = THREE.MathUtils.clamp((milliseconds - lastMilliseconds) / 1000, 0, 0.25);
  lastMilliseconds = milliseconds;
  moveFox(seconds);
  raycaster.setFromCamera(pointer, camera);
  const watched = group.worldToLocal(raycaster.ray.at(2.5, point)).toArray();
  playback.show(fox.update(seconds, speed, watched, groundAt));
  readout.value = `${speed.toFixed(2)} m/s`;
  renderer.render(world, camera);
});
