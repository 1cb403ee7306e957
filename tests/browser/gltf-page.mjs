// The page's half of gltf-pictures.test.mjs: one file drawn by the binding, and converted here and drawn by GLTFLoader.
import { load } from "rigreel";
import { toGLB } from "rigreel/gltf";
import { createPlayback } from "rigreel/three";
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const SIDE = 256;
const renderer = new THREE.WebGLRenderer();
renderer.setSize(SIDE, SIDE);

/** Both sides get the same lights, in place of their own. */
function draw(object, camera) {
  const world = new THREE.Scene().add(object, new THREE.AmbientLight(0xffffff, 1));
  object.traverse((each) => each.isLight && each.layers.disableAll());
  const sun = new THREE.DirectionalLight(0xffffff, 2);
  sun.position.set(1, 2, 3);
  world.add(sun).background = new THREE.Color(0x203040);
  renderer.render(world, camera);
  const context = document.body
    .appendChild(Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE }))
    .getContext("2d");
  context.drawImage(renderer.domElement, 0, 0);
  return context.getImageData(0, 0, SIDE, SIDE).data;
}

function shareThatDiffers(a, b) {
  let pixels = 0;
  for (let at = 0; at < a.length; at += 4) pixels += [0, 1, 2].some((i) => Math.abs(a[at + i] - b[at + i]) > 8);
  return pixels / SIDE ** 2;
}

/** For each time, the share of the picture that shows something, and the share in which the two pictures differ. */
window.compare = async ({ url, times, eye, target, options }) => {
  const scene = await load(await (await fetch(url)).arrayBuffer());
  const { bytes } = await toGLB(scene, options);
  const gltf = await new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).parseAsync(bytes.buffer, "");
  // The binding filters its images so, which glTF cannot ask for.
  for (const texture of await gltf.parser.getDependencies("texture")) texture.anisotropy = 4;
  const playback = await createPlayback(scene);
  const mixer = new THREE.AnimationMixer(gltf.scene);
  if (gltf.animations.length > 0) mixer.clipAction(gltf.animations[scene.clips.indexOf(scene.defaultClip)]).play();
  const camera = new THREE.PerspectiveCamera(40, 1, 0.1, 200);
  camera.position.set(...eye);
  camera.lookAt(...target);
  const empty = draw(new THREE.Group(), camera);
  document.body.lastChild.remove();
  const results = times.map((time) => {
    playback.seek(time);
    mixer.setTime(time);
    const [ours, theirs] = [draw(playback.group, camera), draw(gltf.scene, camera)];
    return { covered: shareThatDiffers(ours, empty), differs: shareThatDiffers(ours, theirs) };
  });
  playback.dispose();
  scene.dispose();
  return results;
};
