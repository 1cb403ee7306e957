// What the tests of ordinary Three.js objects share.
import { AnimationMixer, LoopOnce, Vector3 } from "three";
import { GLTFExporter } from "three/addons/exporters/GLTFExporter.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** Poses a model at one time of a clip, and gives the mixer. */
export function show(model, clip, seconds) {
  const mixer = new AnimationMixer(model);
  Object.assign(mixer.clipAction(clip), { loop: LoopOnce, clampWhenFinished: true }).play();
  mixer.setTime(seconds);
  model.updateMatrixWorld(true);
  return mixer;
}

export const placeOf = (model, name) => model.getObjectByName(name).getWorldPosition(new Vector3()).toArray();

/** Where Three.js draws each vertex of a mesh, in world space. */
export function pointsOf(mesh) {
  const point = new Vector3();
  return Array.from({ length: mesh.geometry.attributes.position.count }, (_, vertex) =>
    mesh.getVertexPosition(vertex, point).applyMatrix4(mesh.matrixWorld).toArray(),
  ).flat();
}

export function objectsOf(model) {
  const objects = [];
  model.traverse((object) => objects.push(object));
  return objects;
}

/** The part of a FileReader that GLTFExporter uses, which Node lacks. */
globalThis.FileReader ??= class {
  async readAsArrayBuffer(blob) {
    this.result = await blob.arrayBuffer();
    this.onloadend();
  }
};

/** `writeMore` may change the JSON, given the index of each object. */
export function exportGlb(model, writeMore) {
  const exporter = new GLTFExporter().register((writer) => ({
    afterParse: () => writeMore?.(writer.json, writer.nodeMap),
  }));
  return exporter.parseAsync(model, { binary: true, animations: model.animations });
}

export const loadGlb = (glb) => new GLTFLoader().parseAsync(glb, "");
