// Where a viewport's pictures go: straight to its canvas, or through one renderer that many viewers share.
import type { RendererSetup, ThreeNamespace } from "rigreel/three";
import * as THREE from "three";

export interface Surface {
  readonly canvas: HTMLCanvasElement;
  readonly three: ThreeNamespace;
  /** Draws at a size in device pixels. Resizing clears a canvas, so it waits until there is a picture to put there. */
  draw(world: THREE.Scene, camera: THREE.Camera, width: number, height: number): void;
  /** Called when the canvas has lost its picture and can be drawn again. */
  onRestored?: () => void;
  dispose(): void;
}

/** For a page with one picture, which then needs no copying. */
export function directSurface({ renderer, three }: RendererSetup): Surface {
  const canvas = renderer.domElement as HTMLCanvasElement;
  const surface: Surface = {
    canvas,
    three,
    draw(world, camera, width, height) {
      if (canvas.width !== width || canvas.height !== height) renderer.setDrawingBufferSize(width, height, 1);
      renderer.render(world, camera);
    },
    dispose: () => void renderer.dispose(),
  };
  canvas.addEventListener("webglcontextrestored", () => surface.onRestored?.());
  return surface;
}

/** A browser allows about 16 WebGL contexts, and each would compile the same shaders again. */
let shared: THREE.WebGLRenderer | undefined;
const sharers = new Set<Surface>();

function createSharedRenderer(): THREE.WebGLRenderer {
  try {
    const renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true });
    renderer.shadowMap.enabled = true;
    renderer.setScissorTest(true);
    renderer.domElement.addEventListener("webglcontextrestored", () => {
      for (const surface of sharers) surface.onRestored?.();
    });
    return renderer;
  } catch (cause) {
    throw new Error("this browser has no WebGL 2, or has it turned off", { cause });
  }
}

/** It draws in a corner of the shared renderer's canvas, and copies that to its own. */
export function sharedSurface(): Surface {
  const canvas = document.createElement("canvas");
  const surface: Surface = {
    canvas,
    three: THREE,
    draw(world, camera, width, height) {
      shared ??= createSharedRenderer();
      const source = shared.domElement;
      // It only grows, or two viewers of different sizes would resize it twice in every frame.
      if (source.width < width || source.height < height) {
        shared.setDrawingBufferSize(Math.max(source.width, width), Math.max(source.height, height), 1);
      }
      shared.setViewport(0, 0, width, height);
      shared.setScissor(0, 0, width, height);
      shared.render(world, camera);
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      const context = canvas.getContext("2d") as CanvasRenderingContext2D;
      context.globalCompositeOperation = "copy";
      context.drawImage(source, 0, source.height - height, width, height, 0, 0, width, height);
    },
    dispose() {
      Object.assign(canvas, { width: 0, height: 0 });
      sharers.delete(surface);
      if (sharers.size > 0) return;
      shared?.dispose();
      shared?.forceContextLoss();
      shared = undefined;
    },
  };
  sharers.add(surface);
  return surface;
}
