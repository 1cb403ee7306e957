import "./wasm.js";

export * from "../three/index.js";
