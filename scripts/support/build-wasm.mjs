// Builds the WebAssembly modules in dist/.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile, configure } from "./cmake.mjs";
import { ensureEmscripten } from "./emscripten.mjs";
import { ensureLibraries } from "./libraries.mjs";
import { BuildError, dist, say } from "./system.mjs";

/** @typedef {import("./sources.mjs").Source} Source */
/** @typedef {Record<"emscripten" | "zlib" | "expat" | "libdeflate", Source>} Ingredients */

/** @param {string} file @param {Uint8Array<ArrayBuffer>} bytes */
function requireNoImportedFunction(file, bytes) {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(bytes)).filter(({ kind }) => kind !== "memory");
  const names = imports.map(({ name }) => name).join(", ");
  if (names) throw new BuildError(`${file} imports ${names}, which scripts/wasm/platform.c must define`);
}

/** @param {string[]} modules targets of CMakeLists.txt @returns {Promise<Ingredients>} what went into them */
export async function buildWasm(modules = ["rigreel"]) {
  const { folder, version, env } = await ensureEmscripten();
  const toolchain = { CMAKE_TOOLCHAIN_FILE: join(folder, "cmake", "Modules", "Platform", "Emscripten.cmake") };
  // XML_POOR_ENTROPY is expat's switch for a system that has no source of entropy.
  const expatCompiler = {
    ...toolchain,
    CMAKE_BUILD_TYPE: "None",
    CMAKE_C_FLAGS: "-Oz -flto -DNDEBUG -DXML_POOR_ENTROPY",
  };
  const { sources, settings } = await ensureLibraries(expatCompiler, env);
  const ingredients = { emscripten: { name: "Emscripten", folder, version }, ...sources };
  say(
    `building with ${Object.values(ingredients)
      .map((source) => `${source.name} ${source.version}`)
      .join(", ")}`,
  );

  const profile = process.env.RIGREEL_PROFILE === "1";
  const build = configure(
    profile ? "wasm-profile" : "wasm",
    { ...toolchain, ...settings, RR_PROFILE: profile ? "ON" : "OFF" },
    env,
  );
  compile(build, { env, targets: modules });
  for (const file of modules.map((name) => `${name}.wasm`)) {
    const bytes = readFileSync(join(build, file));
    requireNoImportedFunction(file, bytes);
    // A rename, so that a reader never sees half of the file.
    const partial = join(dist, `${file}.partial`);
    writeFileSync(partial, bytes);
    renameSync(partial, join(dist, file));
  }
  return ingredients;
}
