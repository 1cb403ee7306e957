// The C libraries. The WebAssembly, the sanitized tests and the fuzzers all compile the same unmodified sources.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { EXPAT, ensureSource, LIBDEFLATE, ZLIB } from "./sources.mjs";
import { cache, createFolder, run, say, which } from "./system.mjs";

/** @typedef {import("./sources.mjs").Source} Source */

/** A release ignores those that it does not know. */
const EXPAT_OPTIONS = {
  // src/archive/xml.c refuses a DOCTYPE, takes prefixes off names itself, and keeps the whole document.
  EXPAT_DTD: "OFF",
  EXPAT_GE: "OFF",
  EXPAT_NS: "OFF",
  EXPAT_CONTEXT_BYTES: "0",
  // It also gives each parser its hash salt, so no file need be opened for one.
  EXPAT_DEV_URANDOM: "OFF",
  EXPAT_SHARED_LIBS: "OFF",
  EXPAT_BUILD_DOCS: "OFF",
  EXPAT_BUILD_EXAMPLES: "OFF",
  EXPAT_BUILD_PKGCONFIG: "OFF",
  EXPAT_BUILD_TESTS: "OFF",
  EXPAT_BUILD_TOOLS: "OFF",
  CMAKE_INSTALL_LIBDIR: "lib",
  // CMake 4 needs this for expat 2.5.
  CMAKE_POLICY_VERSION_MINIMUM: "3.5",
};

/** @param {Record<string, string>} settings @returns {string[]} the arguments that configure a CMake project so */
export const cmakeArguments = (settings) => [
  ...(which("ninja") ? ["-G", "Ninja"] : []),
  ...Object.entries(settings).map(([key, value]) => `-D${key}=${value}`),
];

/**
 * Builds expat by its own CMake project. That takes half a minute under Emscripten, so the result is kept in the cache.
 * @param {Source} expat @param {Record<string, string>} compiler @param {NodeJS.ProcessEnv} [env]
 * @returns {Promise<string>} where it is installed
 */
async function installExpat(expat, compiler, env) {
  const settings = { ...EXPAT_OPTIONS, ...compiler };
  const key = createHash("sha256")
    .update(JSON.stringify([expat, settings]))
    .digest("hex")
    .slice(0, 12);
  const prefix = join(cache, "built", `expat-${key}`);
  if (existsSync(prefix)) return prefix;
  say(`building expat ${expat.version} into ${prefix}`);
  await createFolder(prefix, (scratch) => {
    const [build, installed] = [join(scratch, "build"), join(scratch, "installed")];
    const options = { env, quiet: true };
    run(
      "cmake",
      ["-S", expat.folder, "-B", build, ...cmakeArguments({ ...settings, CMAKE_INSTALL_PREFIX: installed })],
      options,
    );
    run("cmake", ["--build", build, "--target", "install"], options);
    return installed;
  });
  return prefix;
}

/**
 * @param {Record<string, string>} compiler CMake's settings for the compiler and its flags
 * @param {NodeJS.ProcessEnv} [env]
 * @returns the sources, and the settings that tell CMakeLists.txt where the libraries are
 */
export async function ensureLibraries(compiler, env) {
  const zlib = await ensureSource(ZLIB);
  const libdeflate = await ensureSource(LIBDEFLATE);
  const expat = await ensureSource(EXPAT);
  // Debian packs expat's whole repository, of which a release is one folder.
  if (existsSync(join(expat.folder, "expat", "lib"))) expat.folder = join(expat.folder, "expat");
  const settings = {
    RR_EXPAT_PREFIX: await installExpat(expat, compiler, env),
    RR_LIBDEFLATE_DIR: libdeflate.folder,
    RR_ZLIB_DIR: zlib.folder,
    // CMake does not read this. It starts the build afresh when a folder holds another version than before.
    RR_VERSIONS: `${zlib.version}, ${libdeflate.version}`,
  };
  return { sources: { zlib, expat, libdeflate }, settings };
}
