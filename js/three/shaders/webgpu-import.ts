// The only import of "three/webgpu". Three.js has no such entry before 0.167, and an application must still bundle.
// esbuild and webpack excuse an import in a `try`. Vite does not, so the build tells it to ignore this one, and it is
// given the file by a pattern, which may match nothing.
import { Object3D } from "three";

type Namespace = typeof import("three/webgpu");

declare global {
  interface ImportMeta {
    glob(patterns: string[], options: object): Record<string, () => Promise<Namespace>>;
  }
}

function importerFromVite(): (() => Promise<Namespace>) | undefined {
  try {
    // Beside this package, or else in the application's own folder.
    const importers = import.meta.glob(
      ["../../three/build/three.webgpu.js", "/node_modules/three/build/three.webgpu.js"],
      { exhaustive: true },
    );
    return Object.values(importers)[0];
  } catch {
    return undefined;
  }
}

async function importSomehow(): Promise<Namespace> {
  try {
    return await import("three/webgpu");
  } catch (cause) {
    const importer = importerFromVite();
    if (importer) return importer();
    throw new Error('"three/webgpu" cannot be imported here: pass its namespace as the `three` option', { cause });
  }
}

export async function importWebGpu(): Promise<Namespace> {
  const three = await importSomehow();
  if (three.Object3D === Object3D) return three;
  // Its renderer would not know the lights of the first copy.
  throw new Error(
    `"three/webgpu" came as a second copy of Three.js. Under Vite's development server, import it in your own code or list it in optimizeDeps.include`,
  );
}
