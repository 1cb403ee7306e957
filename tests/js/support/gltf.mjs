// Plays a GLB with Three.js's GLTFLoader and mixer, which know no optional extension of ours, and measures it against a pose.
import assert from "node:assert/strict";
import validator from "gltf-validator";
import { AnimationMixer, LoopOnce, Texture, Vector3 } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

export function jsonOf(glb) {
  const length = new DataView(glb.buffer, glb.byteOffset).getUint32(12, true);
  return JSON.parse(new TextDecoder().decode(glb.subarray(20, 20 + length)));
}

export async function assertValid(bytes, options) {
  const { issues } = await validator.validateBytes(bytes, options);
  const errors = issues.messages.filter(({ severity }) => severity === 0);
  assert.deepEqual(
    errors.map(({ code, pointer, message }) => `${code} ${pointer}: ${message}`),
    [],
  );
}

export async function play(glb) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  loader.register(() => ({ name: "no images", loadTexture: async () => new Texture() }));
  const gltf = await loader.parseAsync(glb.slice().buffer, "");
  const mixer = new AnimationMixer(gltf.scene);
  const objects = await gltf.parser.getDependencies("node");
  return {
    gltf,
    /** By position in the file's nodes. */
    objects,
    seek(clip, time) {
      mixer.stopAllAction();
      if (clip !== undefined) {
        const action = mixer.clipAction(gltf.animations[clip]).setLoop(LoopOnce).play();
        action.clampWhenFinished = true;
        mixer.update(time);
      }
      gltf.scene.updateMatrixWorld(true);
      return this;
    },
    position: (node) => objects[node].getWorldPosition(new Vector3()).toArray(),
    /** The corners of what is drawn. A mesh that is folded to a point has none. */
    points() {
      const points = [];
      gltf.scene.traverse((mesh) => {
        if (!mesh.isMesh) return;
        const corners = [...new Set(mesh.geometry.index.array)].map((vertex) =>
          mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(mesh.matrixWorld).toArray(),
        );
        if (corners.some((corner) => distance(corner, corners[0]) > 1e-9))
          for (const corner of corners) points.push(corner);
      });
      return points;
    },
  };
}

export function distance(a, b) {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
}

function drawnPoints(pose) {
  return [...pose.meshes.entries()].flatMap(([node, mesh]) => {
    if (mesh < 0 || !pose.drawn[node]) return [];
    const { positions } = pose.deform(node);
    return [...new Set(pose.scene.meshes[mesh].indices)].map((vertex) => [
      ...positions.subarray(vertex * 3, vertex * 3 + 3),
    ]);
  });
}

/** The furthest that some of `points` lie from all of `others`. */
function gap(points, others, probes) {
  const step = Math.ceil(points.length / probes);
  let furthest = 0;
  for (let i = 0; i < points.length; i += step) {
    furthest = Math.max(
      furthest,
      others.reduce((least, other) => Math.min(least, distance(points[i], other)), Infinity),
    );
  }
  return furthest;
}

/** How far the player's nodes and drawn points are from the pose's. `nodeOf` gives a node's position in the file. */
export function strayOf(player, pose, { probes = 40, nodeOf = (node) => node } = {}) {
  const { worldMatrices, scene } = pose;
  const nodes = scene.nodes.names.map((_, node) =>
    distance(player.position(nodeOf(node)), worldMatrices.subarray(node * 16 + 12)),
  );
  if (probes === 0) return Math.max(...nodes);
  const [wanted, got] = [drawnPoints(pose), player.points()];
  return Math.max(...nodes, gap(wanted, got, probes), gap(got, wanted, probes));
}

/** The most by which animation `index` of a GLB strays from the clip at these times. */
export async function worstStray(glb, scene, clip, times, { index = 0, from = 0, ...options } = {}) {
  const player = await play(glb);
  const pose = scene.createPose();
  return Math.max(...times.map((time) => strayOf(player.seek(index, time), pose.sample(clip, from + time), options)));
}

/** Times that fall on no frame. */
export function oddTimes(duration, count) {
  return Array.from({ length: count }, (_, i) => (((i + 0.37) * 0.6180339887) % 1) * duration);
}
