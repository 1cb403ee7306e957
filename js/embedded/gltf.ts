import "./wasm.js";

export * from "../gltf/index.js";
