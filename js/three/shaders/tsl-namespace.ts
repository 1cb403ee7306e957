import type * as WebGpu from "three/webgpu";

/** The host's own, so that no file needs to import "three/webgpu", which older versions of Three.js lack. */
export let TSL: typeof WebGpu.TSL;

export function adoptNamespace(three: typeof WebGpu): void {
  TSL = three.TSL;
}
