// The model as a GLB, with every listed clip under its listed name.
import { addClips, toGLB } from "rigreel/gltf";
import { stemOf } from "../../js/viewer/files/input.js";
import { isGltf, type Progress } from "../../js/viewer/files/read.js";
import type { Model } from "../../js/viewer/state/model.js";
import type { Export } from "./file.js";

const REWRITTEN = {
  message:
    "its own clips were renamed or removed, so it was written anew, without what rigreel does not read, such as VRM's data",
};

function bytesOf(file: Blob): Promise<Uint8Array> {
  return file.arrayBuffer().then((buffer) => new Uint8Array(buffer));
}

function asExport({ bytes, warnings }: { bytes: Uint8Array; warnings: Export["warnings"] }): Export {
  return { file: new Blob([bytes as Uint8Array<ArrayBuffer>], { type: "model/gltf-binary" }), warnings };
}

export async function exportGlb(model: Model, { signal, report }: Progress): Promise<Export> {
  const { scene, origin } = model;
  const clips = model.clips.map(({ clip, label }) => ({ clip, name: label }));
  const options = { signal, onProgress: (fraction: number) => report("Saving", `${stemOf(model.name)}.glb`, fraction) };
  const wasGltf = origin !== undefined && (await isGltf(origin.bytes));
  const keepsItsClips = scene.clips.every(
    (clip, at) => clips[at]?.clip === clip && (clips[at].name === clip.name || !clip.name),
  );
  if (!wasGltf || !keepsItsClips) {
    const { bytes, warnings } = await toGLB(scene, { ...options, clips });
    return asExport({ bytes, warnings: wasGltf ? [REWRITTEN, ...warnings] : warnings });
  }
  // Adding to the file itself keeps all else that it holds.
  const resolveResource = (path: string) => {
    const found = origin.resources.get(path);
    return found && bytesOf(found);
  };
  const added = clips.slice(scene.clips.length);
  return asExport(await addClips(await bytesOf(origin.bytes), scene, { ...options, clips: added, resolveResource }));
}
