// Renderers, and the shading that suits each. Only this file loads "three/webgpu", and only when it is needed.
import { glslShading } from "./shaders/glsl.js";
import type { Shading } from "./shaders/shading.js";
import type { Renderer, RendererOptions, RendererSetup, ThreeNamespace } from "./types.js";

/** Whether the last renderer to be configured was a WebGPURenderer. */
let prefersNodes = false;

export async function shadingFor(three: ThreeNamespace | undefined): Promise<Shading> {
  if (three !== undefined && typeof three?.Object3D !== "function") {
    throw new TypeError('three must be the namespace of "three" or "three/webgpu"');
  }
  const usesNodes = three ? "NodeMaterial" in three : prefersNodes;
  return usesNodes ? (await import("./shaders/tsl.js")).tslShading : glslShading;
}

/**
 * Readies a renderer that the host made: starts a WebGPURenderer, and turns shadow maps on. A later createPlayback()
 * that is given no `three` suits this renderer.
 */
export async function configureRenderer<R extends Renderer>(renderer: R): Promise<RendererSetup<R>> {
  if (typeof renderer?.render !== "function" || !renderer.shadowMap) {
    throw new TypeError("renderer must be a WebGLRenderer or a WebGPURenderer");
  }
  renderer.shadowMap.enabled = true;
  if (!("backend" in renderer)) {
    prefersNodes = false;
    return { renderer, backend: "webgl", three: await import("three") };
  }
  await renderer.init();
  prefersNodes = true;
  const backend = "isWebGPUBackend" in renderer.backend ? "webgpu" : "webgl";
  return { renderer, backend, three: await import("three/webgpu") };
}

async function hasWebGpu(): Promise<boolean> {
  return Boolean(await globalThis.navigator?.gpu?.requestAdapter().catch(() => null));
}

/** Makes a WebGPURenderer where WebGPU works, and a WebGLRenderer elsewhere. */
export async function createRenderer(options: RendererOptions = {}): Promise<RendererSetup> {
  const { canvas, antialias = true, alpha = false, backend = "auto" } = options;
  if (backend !== "auto" && backend !== "webgl")
    throw new RangeError(`backend must be "auto" or "webgl", got ${backend}`);
  if (backend === "auto" && (await hasWebGpu())) {
    const { WebGPURenderer } = await import("three/webgpu");
    return configureRenderer(new WebGPURenderer({ canvas, antialias, alpha }));
  }
  const { WebGLRenderer } = await import("three");
  return configureRenderer(new WebGLRenderer({ canvas, antialias, alpha }));
}
