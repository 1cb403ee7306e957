// Three.js's GLTFLoader and mixer as the reference for reading glTF, and a writer of small files by their JSON.
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { AnimationMixer, LoopOnce, Texture, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** `objects` are by the file's node index. Images stay empty, as Node decodes none. */
export async function playInThree(glb) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  loader.register(() => ({ name: "no images", loadTexture: async () => new Texture() }));
  const { scene, animations, parser } = await loader.parseAsync(Uint8Array.from(glb).buffer, "");
  const objects = await parser.getDependencies("node");
  const mixer = new AnimationMixer(scene);
  const sample = (clip, seconds) => {
    mixer.stopAllAction();
    if (clip !== undefined) {
      Object.assign(mixer.clipAction(animations[clip]).setLoop(LoopOnce), { clampWhenFinished: true }).reset().play();
      mixer.setTime(seconds);
    }
    scene.updateMatrixWorld(true);
  };
  return { objects, animations, sample };
}

/** The world-space corners of what a node draws, primitive after primitive. */
export function cornersInThree(object, objects) {
  const meshes = object.isMesh ? [object] : object.children.filter((child) => child.isMesh && !objects.includes(child));
  return meshes.flatMap((mesh) =>
    Array.from(mesh.geometry.index.array, (vertex) =>
      mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(mesh.matrixWorld).toArray(),
    ).flat(),
  );
}

export function corners(pose, node) {
  const { positions } = pose.deform(node);
  return Array.from(pose.scene.meshes[pose.meshes[node]].indices, (vertex) => [
    ...positions.subarray(vertex * 3, vertex * 3 + 3),
  ]).flat();
}

const COMPONENT_TYPES = {
  Int8Array: 5120,
  Uint8Array: 5121,
  Int16Array: 5122,
  Uint16Array: 5123,
  Uint32Array: 5125,
  Float32Array: 5126,
};

/** `make` is given a function that adds an accessor and gives its index. Gives the whole JSON. */
export function gltfJson(make) {
  const [accessors, bufferViews, buffers] = [[], [], []];
  const accessor = (type, numbers, more) => {
    const array = Array.isArray(numbers) ? Float32Array.from(numbers) : numbers;
    const { byteLength } = array;
    const buffer =
      buffers.push({
        byteLength,
        uri: `data:application/octet-stream;base64,${Buffer.from(array.buffer).toString("base64")}`,
      }) - 1;
    const count = array.length / ({ SCALAR: 1, MAT4: 16 }[type] ?? Number(type[3]));
    const bufferView = bufferViews.push({ buffer, byteLength }) - 1;
    return (
      accessors.push({ bufferView, type, count, componentType: COMPONENT_TYPES[array.constructor.name], ...more }) - 1
    );
  };
  return { asset: { version: "2.0" }, accessors, bufferViews, buffers, ...make(accessor) };
}
