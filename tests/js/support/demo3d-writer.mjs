// Writes small Demo3D projects, flat or nested.
import { element, escapeXml } from "./raw3d-writer.mjs";
import { toBytes, zip } from "./zip-writer.mjs";

/** An element for each key. A list becomes items, whose `type` is their xsi:type, and a typed array base64. */
export function tree(value) {
  if (ArrayBuffer.isView(value)) return toBytes(value).toString("base64");
  if (Array.isArray(value)) return value.map((item) => typed("e", item)).join("");
  if (typeof value !== "object") return escapeXml(value);
  return Object.entries(value)
    .map(([name, child]) => (child === undefined ? "" : element(name, {}, tree(child))))
    .join("");
}

function typed(name, item, attributes) {
  if (typeof item !== "object") return element(name, {}, tree(item));
  const { type, ...rest } = item;
  return element(name, { ...attributes, "xsi:type": type && `e3d:${type}` }, tree(rest));
}

const NAMESPACES = { "xmlns:e3d": "uri://emulate3d.com", "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance" };

export const nested = (content) => zip({ "Cell.demo3d": element("e3d:Demo3DProject", NAMESPACES, tree(content)) });

/** A flat model document. A visual's name `N` is its Id too. `resources` is XML. */
export function flatModel(visuals, resources = "", rest = {}) {
  const items = visuals.map(({ N, Parent = "", ...visual }) => typed("V", { Id: N, ...visual }, { Name: N, Parent }));
  const header = tree({ "e3d:Header": { Version: "19.0.0.282" } });
  const body = element("Resources", {}, resources) + element("Visuals", {}, items.join(""));
  return element("e3d:Model", NAMESPACES, header + body + tree(rest));
}

export const paint = (Diffuse, more) => ({ MeshMaterial: { Diffuse, ...more } });
export const entry = (Id, val) => ({ key: { Id }, val });
export const imported = (N, Id, more) => ({ type: "ImportedMeshVisual", N, P: { Mesh: { Id }, ...more } });
