// The WebGL tests again, on the oldest version of Three.js that the package supports.
import { chooseOldestThree } from "./support.mjs";

chooseOldestThree();
for (const subject of ["crowd", "lights", "looks", "materials", "nodes", "skins"]) {
  await import(`./${subject}.test.mjs`);
}
