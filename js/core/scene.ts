import { createAnimator } from "./animator/animator.js";
import type { Scene } from "./api.js";
import { bindClip } from "./clips/bind.js";
import { inPlace } from "./clips/in-place.js";
import { trim } from "./clips/trim.js";
import { listEvents } from "./events/index.js";
import { sceneFacts } from "./facts.js";
import type { BlockSource } from "./load/import.js";
import type { ImportedMesh, ImportedScene } from "./load/imported.js";
import { DISPOSE } from "./memory.js";
import { Model } from "./model.js";
import { findNode } from "./nodes.js";
import { bake } from "./play/bake.js";
import { createCrowd } from "./play/crowd.js";
import { createMask } from "./play/mask.js";
import { ScenePose } from "./play/pose.js";
import { adapt } from "./retarget/adapt.js";
import { retarget } from "./retarget/retarget.js";

export function assembleScene(
  module: WebAssembly.Module,
  data: ImportedScene,
  meshes: ImportedMesh[],
  block: BlockSource,
): Scene {
  return sceneOf(new Model(module, data, meshes, block));
}

// Apart from assembleScene(), so that no closure keeps the import's memory alive.
function sceneOf(model: Model): Scene {
  const { data } = model;
  const alive = (method: string): Model => {
    model.checkAlive(`${method}()`);
    return model;
  };
  const scene: Scene = {
    ...sceneFacts(data, model.clips),
    format: data.format,
    space: data.space,
    file: data.file,
    nodes: model.nodes,
    meshes: model.meshes,
    materials: model.materials,
    textures: data.textures.map(({ image, ...texture }) => ({ ...texture, bytes: data.images[image] })),
    streamTextures: data.streamTextures.map(({ image, ...stream }) => ({ ...stream, bytes: data.images[image] })),
    layers: data.layers,
    texts: data.texts,
    views: data.views,
    buttons: data.buttons,
    properties: data.properties,
    thumbnail: data.thumbnail,
    clips: model.clips,
    warnings: data.warnings,
    animatedMaterials: data.animatedMaterials,
    materialLayout: data.tables.material,
    lightLayout: data.tables.light,
    createPose: () => new ScenePose(scene, alive("createPose")),
    createCrowd: (options) => createCrowd(alive("createCrowd"), options),
    createAnimator: (options = {}) => createAnimator(scene, alive("createAnimator"), options),
    createMask: (weights) => createMask(alive("createMask"), weights),
    trim: (clip, from, to) => trim(alive("trim"), clip, from, to),
    bindClip: (clip, options = {}) => bindClip(alive("bindClip"), clip, options),
    retarget: (clip, options = {}) => retarget(alive("retarget"), clip, options),
    adapt: (clip) => adapt(alive("adapt"), clip),
    inPlace: (clip, options = {}) => inPlace(alive("inPlace"), clip, options),
    bake: (clip, options = {}) => bake(alive("bake"), clip, options),
    events: (clip, options = {}) => listEvents(scene, alive("events"), clip, options),
    findClip: (clip) => model.findClip(clip),
    findNode: (node) => findNode(model.nodes, node),
    dispose: () => model.owner.dispose(),
    [DISPOSE]: () => model.owner.dispose(),
  };
  return scene;
}
