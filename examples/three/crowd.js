// A crowd of the bundled character, 1,000 strong unless the address has ?count=. Click one, and it waves.
import { load } from "rigreel";
import { createCrowdPlayback } from "rigreel/three";
import * as THREE from "three";

const SPACING_METERS = 1.3;
const FADE_SECONDS = 0.3;

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const readout = /** @type {HTMLOutputElement} */ (document.querySelector("output"));
const count = Math.min(
  Math.max(Number.parseInt(new URLSearchParams(location.search).get("count") ?? "", 10) || 1000, 1),
  20_000,
);
const columns = Math.ceil(Math.sqrt(count));
const size = columns * SPACING_METERS;

const scene = await load(await (await fetch("../assets/character.fbx")).arrayBuffer());
const [walk, wave] = [scene.findClip("Walk"), scene.findClip("Wave")];
const crowd = await createCrowdPlayback(scene, { three: THREE, count, clips: [walk, wave], defaultLight: false });
crowd.nextClips.fill(1);
for (let i = 0; i < count; i++) {
  const [x, z] = [i % columns, Math.floor(i / columns)].map((step) => (step + 0.5) * SPACING_METERS - size / 2);
  crowd.setMatrixAt(i, new THREE.Matrix4().makeRotationY(Math.random() - 0.5).setPosition(x, 0, z));
  crowd.setColorAt(i, new THREE.Color().setHSL(Math.random(), 0.7, 0.8));
  crowd.times[i] = Math.random() * walk.duration;
}

const sun = new THREE.DirectionalLight(0xffffff, 2);
sun.position.set(0.5, 1, 0.6).multiplyScalar(size);
sun.castShadow = true;
sun.shadow.mapSize.setScalar(2048);
sun.shadow.normalBias = size / 500;
Object.assign(sun.shadow.camera, { left: -size, right: size, top: size, bottom: -size, far: 3 * size });
const ground = new THREE.Mesh(
  new THREE.CircleGeometry(size, 64).rotateX(-Math.PI / 2),
  new THREE.MeshLambertMaterial({ color: 0xb9c4a8 }),
);
ground.receiveShadow = true;
const world = new THREE.Scene().add(crowd.group, ground, sun, new THREE.AmbientLight(0xffffff, 1.3));
world.background = new THREE.Color(0xdfe6ee);

const camera = new THREE.PerspectiveCamera(45, 1, 0.1, 4 * size);
camera.position.set(0, 2 + size / 10, 3 + size / 2);
camera.lookAt(0, 0, size / 5);
const renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
renderer.shadowMap.enabled = true;
new ResizeObserver(() => {
  renderer.setSize(canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio, false);
  camera.aspect = canvas.clientWidth / canvas.clientHeight;
  camera.updateProjectionMatrix();
}).observe(canvas);

let waving = -1;
canvas.onclick = ({ offsetX, offsetY }) => {
  const raycaster = new THREE.Raycaster();
  const pointer = new THREE.Vector2((2 * offsetX) / canvas.clientWidth - 1, 1 - (2 * offsetY) / canvas.clientHeight);
  raycaster.setFromCamera(pointer, camera);
  const [hit] = raycaster.intersectObject(crowd.group);
  waving = hit ? crowd.characterAt(hit) : -1;
};

let lastMilliseconds = performance.now();
renderer.setAnimationLoop((milliseconds) => {
  const seconds = Math.max(0, milliseconds - lastMilliseconds) / 1000;
  lastMilliseconds = milliseconds;
  const { times, nextTimes, fades } = crowd;
  for (let i = 0; i < count; i++) {
    times[i] = (times[i] + seconds) % walk.duration;
    nextTimes[i] = (nextTimes[i] + seconds) % wave.duration;
    fades[i] = THREE.MathUtils.clamp(fades[i] + (i === waving ? seconds : -seconds) / FADE_SECONDS, 0, 1);
  }
  crowd.update();
  renderer.render(world, camera);
  readout.value = `${count} characters in ${renderer.info.render.calls} draw calls. ${waving < 0 ? "Click one." : `Number ${waving} waves.`}`;
});
