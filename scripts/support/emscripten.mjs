// Finds or installs Emscripten.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { download, unpack } from "./sources.mjs";
import { BuildError, cache, createFolder, run, say, tryRun, which } from "./system.mjs";

const PINNED = "4.0.9";
const OLDEST_MAJOR = 4;
// conda-forge's Emscripten comes with a Binaryen that is too old for its own -O3.
const BINARYEN = "121";

const condaEmscripten = join(cache, `emscripten-${PINNED}`);
const condaBinaryen = join(cache, `binaryen-${BINARYEN}`);
const emsdk = join(cache, `emsdk-${PINNED}`);

/**
 * @typedef {object} Emscripten
 * @property {string} folder holds emcc.py
 * @property {string} version
 * @property {NodeJS.ProcessEnv} env for the compiler alone: it may put another Node and Python first on PATH
 */

/** @param {string} folder @param {NodeJS.ProcessEnv} env @returns {Emscripten} */
function describe(folder, env) {
  const version = readFileSync(join(folder, "emscripten-version.txt"), "utf8").match(/\d+\.\d+\.\d+/)?.[0] ?? "0";
  // A cache of our own, because the installation's may be frozen or read-only.
  // Emscripten empties a cache that another installation filled, so each gets its own.
  const owner = folder.startsWith(condaEmscripten)
    ? ""
    : `-${createHash("sha256").update(folder).digest("hex").slice(0, 8)}`;
  return {
    folder,
    version,
    env: { ...env, EM_CACHE: join(cache, `em-cache-${version}${owner}`), EM_FROZEN_CACHE: "0" },
  };
}

/** @returns {Emscripten | undefined} */
function fromPath() {
  const emcc = which("emcc");
  if (!emcc) return undefined;
  const folder = tryRun("em-config", ["EMSCRIPTEN_ROOT"])?.trim().split("\n")[0];
  const found = folder && existsSync(join(folder, "emscripten-version.txt")) ? describe(folder, {}) : undefined;
  if (found && Number.parseInt(found.version, 10) >= OLDEST_MAJOR) return found;
  say(`passing over ${emcc}: ${found ? `${found.version} is older than ${OLDEST_MAJOR}.0` : "it does not run"}`);
  return undefined;
}

/** @returns {Emscripten | undefined} */
function fromCache() {
  const folder = join(condaEmscripten, "lib", `emscripten-${PINNED}`);
  if (existsSync(join(folder, ".emscripten")) && existsSync(join(condaBinaryen, "bin", "wasm-opt"))) {
    return describe(folder, {
      PATH: join(condaEmscripten, "bin") + delimiter + process.env.PATH,
      EM_CONFIG: join(folder, ".emscripten"),
      EM_BINARYEN_ROOT: condaBinaryen,
    });
  }
  // Activation writes this file, and is the last step.
  const config = join(emsdk, ".emscripten");
  return existsSync(config) ? describe(join(emsdk, "upstream", "emscripten"), { EM_CONFIG: config }) : undefined;
}

function installWithMicromamba() {
  say(`installing Emscripten ${PINNED} and Binaryen ${BINARYEN} from conda-forge into ${cache}`);
  for (const [prefix, spec] of [
    [condaEmscripten, `emscripten=${PINNED}`],
    [condaBinaryen, `binaryen=${BINARYEN}`],
  ]) {
    run("micromamba", ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", spec], {
      quiet: true,
    });
  }
}

async function installWithEmsdk() {
  say(`installing Emscripten ${PINNED} with emsdk into ${emsdk}`);
  if (!existsSync(emsdk)) {
    await createFolder(emsdk, async (scratch) => {
      const url = `https://github.com/emscripten-core/emsdk/archive/refs/tags/${PINNED}.tar.gz`;
      const archive = join(scratch, "emsdk.tar.gz");
      if (!(await download(url, archive))) throw new BuildError(`${url} is out of reach`);
      return unpack(archive, join(scratch, "emsdk"));
    });
  }
  for (const step of ["install", "activate"]) run(join(emsdk, "emsdk"), [step, PINNED], { quiet: true });
}

/** @returns {Promise<Emscripten>} */
export async function ensureEmscripten() {
  const present = fromPath() ?? fromCache();
  if (present) return present;
  for (const install of [...(which("micromamba") ? [installWithMicromamba] : []), installWithEmsdk]) {
    try {
      await install();
    } catch (error) {
      if (!(error instanceof BuildError)) throw error;
      say(error.message);
    }
    const installed = fromCache();
    if (installed) return installed;
  }
  throw new BuildError(
    `Cannot install Emscripten. Put emcc ${OLDEST_MAJOR}.0 or later on PATH, for example with:\n` +
      "  git clone https://github.com/emscripten-core/emsdk && cd emsdk &&\n" +
      `  ./emsdk install ${PINNED} && ./emsdk activate ${PINNED} && . ./emsdk_env.sh`,
  );
}
