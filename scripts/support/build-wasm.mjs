// Builds dist/rigreel.wasm.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile, configure } from "./cmake.mjs";
import { ensureEmscripten, ensureZlibPort } from "./emscripten.mjs";
import { EXPAT, ensureSource, LIBDEFLATE } from "./sources.mjs";
import { dist, listFiles, say } from "./system.mjs";

/** @typedef {import("./sources.mjs").Source} Source */
/** @typedef {Record<"emscripten" | "zlib" | "expat" | "libdeflate", Source>} Ingredients */

/** @returns {Promise<Ingredients>} what went into it */
export async function buildWasm() {
  const { folder, version, env } = await ensureEmscripten();
  const zlib = await ensureZlibPort({ folder, version, env });
  const libdeflate = await ensureSource(LIBDEFLATE);
  const expat = await ensureSource(EXPAT);
  // Debian packs expat's whole repository, of which a release is one folder.
  if (existsSync(join(expat.folder, "expat", "lib"))) expat.folder = join(expat.folder, "expat");
  const ingredients = { emscripten: { name: "Emscripten", folder, version }, zlib, expat, libdeflate };
  const versions = Object.values(ingredients).map((source) => `${source.name} ${source.version}`);
  say(`building with ${versions.join(", ")}`);

  if (listFiles("src/wasm", /\.c$/).length === 0) return ingredients;
  const profile = process.env.RIGREEL_PROFILE === "1";
  const settings = {
    CMAKE_TOOLCHAIN_FILE: join(folder, "cmake", "Modules", "Platform", "Emscripten.cmake"),
    RR_EXPAT_DIR: join(expat.folder, "lib"),
    RR_LIBDEFLATE_DIR: libdeflate.folder,
    RR_ZLIB_DIR: zlib.folder,
    // CMake does not read this. It starts the build afresh when a folder holds another version than before.
    RR_VERSIONS: versions.join(", "),
    RR_PROFILE: profile ? "ON" : "OFF",
  };
  const build = configure(profile ? "wasm-profile" : "wasm", settings, env);
  compile(build, env);
  // A rename, so that a reader never sees half of the file.
  const partial = join(build, "rigreel.partial");
  writeFileSync(partial, readFileSync(join(build, "rigreel.wasm")));
  renameSync(partial, join(dist, "rigreel.wasm"));
  return ingredients;
}
