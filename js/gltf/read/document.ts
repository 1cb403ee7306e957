// A glTF-Transform document into a scene, by way of the JSON that it would be written as.
import { type Document, type Extension, type JSONDocument, Logger, VertexLayout, WebIO } from "@gltf-transform/core";
import type { LoadOptions, Scene } from "rigreel";
import { Accessors } from "./accessors.js";
import { blamingFile, buildScene, startLoad } from "./build.js";
import { describeFile } from "./describe.js";
import { chooseImages } from "./extensions.js";

async function toJson(document: Document): Promise<JSONDocument> {
  const root = document.getRoot();
  const used = root.listExtensionsUsed();
  // Those that need an encoder only compress.
  const plain = used.filter(({ writeDependencies }) => writeDependencies.length === 0);
  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT)).setVertexLayout(VertexLayout.SEPARATE);
  io.registerExtensions(plain.map(({ constructor: Class }) => Class as typeof Extension));
  // An accessor without a buffer would not be written, so it borrows one.
  const spare = document.createBuffer();
  for (const accessor of root.listAccessors()) if (!accessor.getBuffer()) accessor.setBuffer(spare);
  const written = await io.writeJSON(document).finally(() => spare.dispose());
  written.json.extensionsUsed = used.map(({ extensionName }) => extensionName);
  // The writer leaves out a transform that is within 1e-5 of none.
  for (const [index, node] of root.listNodes().entries()) {
    const transform = { translation: node.getTranslation(), rotation: node.getRotation(), scale: node.getScale() };
    // glTF-Transform finds no rotation in a matrix that scales to nothing.
    if (transform.scale.includes(0) && !transform.rotation.every(Number.isFinite)) transform.rotation = [0, 0, 0, 1];
    Object.assign(written.json.nodes?.[index] ?? {}, transform);
  }
  return written;
}

/** A scene from a glTF-Transform document, which is left as it was. */
export async function fromDocument(document: Document, options: LoadOptions = {}): Promise<Scene> {
  if (typeof document?.getRoot !== "function") throw new TypeError("document must be a glTF-Transform Document");
  const budget = await startLoad(options);
  const description = await blamingFile(async () => {
    const { json, resources } = await toJson(document);
    chooseImages(json);
    const buffers = (json.buffers ?? []).map(({ uri = "" }) => resources[uri]);
    const images = document
      .getRoot()
      .listTextures()
      .map((texture) => ({ path: texture.getURI(), bytes: texture.getImage() ?? undefined }));
    return describeFile({ json, accessors: new Accessors(json, buffers, budget), images, budget }, options);
  });
  return buildScene(description, budget, options);
}
