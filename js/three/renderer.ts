// Renderers, and the shading that suits each. "three/webgpu" is loaded only when it is needed.
import { REVISION } from "three";
import type * as WebGpu from "three/webgpu";
import { checkType } from "../common/checks.js";
import { TEXTURE_SIDE } from "./deform/texels.js";
import { LONGEST_SIDE } from "./materials/images.js";
import { glslShading } from "./shaders/glsl.js";
import type { Shading } from "./shaders/shading.js";
import type { Renderer, RendererOptions, RendererSetup, ThreeNamespace } from "./types.js";

/** The first version whose node materials have all that the binding uses. */
const OLDEST_FOR_WEBGPU = 187;
const supportsWebGpu = Number.parseInt(REVISION, 10) >= OLDEST_FOR_WEBGPU;

/** The namespace of the last renderer to be configured, if that was a WebGPURenderer. */
let preferred: typeof WebGpu | undefined;
/** The least that a configured WebGPU device takes. Until there is one, it may turn out to be in compatibility mode. */
let deviceSide: number | undefined;
let tslShading: Omit<Shading, "longestSide"> | undefined;

function checkWebGpuSupport(): void {
  if (supportsWebGpu) return;
  throw new Error(
    `rigreel needs Three.js 0.${OLDEST_FOR_WEBGPU} or later for WebGPURenderer, and this is 0.${REVISION}: upgrade, or draw with WebGLRenderer`,
  );
}

function checkNamespace(three: ThreeNamespace | undefined): void {
  if (three !== undefined && typeof three?.Object3D !== "function") {
    throw new TypeError('three must be the namespace of "three" or "three/webgpu"');
  }
}

async function importWebGpu(): Promise<typeof WebGpu> {
  return (await import("./shaders/webgpu-import.js")).importWebGpu();
}

export async function shadingFor(three: ThreeNamespace | undefined = preferred): Promise<Shading> {
  checkNamespace(three);
  if (!three || !("NodeMaterial" in three)) return glslShading;
  checkWebGpuSupport();
  const { createTslShading } = await import("./shaders/tsl.js");
  tslShading ??= createTslShading(three);
  return { ...tslShading, longestSide: deviceSide ?? TEXTURE_SIDE };
}

/**
 * Readies a renderer that the host made: starts a WebGPURenderer, and turns shadow maps on. A later createPlayback()
 * that is given no `three` suits this renderer. `three` here spares the import of "three/webgpu".
 */
export async function configureRenderer<R extends Renderer>(
  renderer: R,
  options: { three?: ThreeNamespace } = {},
): Promise<RendererSetup<R>> {
  if (typeof renderer?.render !== "function" || !renderer.shadowMap) {
    throw new TypeError("renderer must be a WebGLRenderer or a WebGPURenderer");
  }
  checkType("options", options, "object");
  checkNamespace(options.three);
  renderer.shadowMap.enabled = true;
  if (!("backend" in renderer)) {
    preferred = undefined;
    return { renderer, backend: "webgl", three: await import("three") };
  }
  checkWebGpuSupport();
  const three = options.three && "NodeMaterial" in options.three ? options.three : await importWebGpu();
  await renderer.init();
  preferred = three;
  const { device } = renderer.backend as { device?: GPUDevice };
  deviceSide = Math.min(deviceSide ?? LONGEST_SIDE, device?.limits.maxTextureDimension2D ?? LONGEST_SIDE);
  return { renderer, backend: "isWebGPUBackend" in renderer.backend ? "webgpu" : "webgl", three };
}

async function hasWebGpu(): Promise<boolean> {
  return Boolean(await globalThis.navigator?.gpu?.requestAdapter().catch(() => null));
}

/** Makes a WebGPURenderer where WebGPU works, and a WebGLRenderer elsewhere. */
export async function createRenderer(options: RendererOptions = {}): Promise<RendererSetup> {
  checkType("options", options, "object");
  const { canvas, antialias = true, alpha = false, backend = "auto" } = options;
  if (backend !== "auto" && backend !== "webgl")
    throw new RangeError(`backend must be "auto" or "webgl", got ${backend}`);
  if (backend === "auto" && supportsWebGpu && (await hasWebGpu())) {
    const three = await importWebGpu().catch((error: Error) =>
      console.warn(`rigreel draws with WebGL: ${error.message}`),
    );
    if (three) return configureRenderer(new three.WebGPURenderer({ canvas, antialias, alpha }), { three });
  }
  const { WebGLRenderer } = await import("three");
  return configureRenderer(new WebGLRenderer({ canvas, antialias, alpha }));
}
