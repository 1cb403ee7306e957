// Finds or installs Emscripten, and gives its zlib port its sources.
import { createHash } from "node:crypto";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { download, ensureSource, unpack } from "./sources.mjs";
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
  // A cache of our own, because the port may hold another zlib than the user's other projects expect.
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

/**
 * Puts zlib's sources where the port expects its download, so that it builds on a closed network too.
 * @param {Emscripten} emscripten @returns {Promise<import("./sources.mjs").Source>}
 */
export async function ensureZlibPort({ folder, env }) {
  const recipe = readFileSync(join(folder, "tools", "ports", "zlib.py"), "utf8");
  const version = /^VERSION = '(.+)'/m.exec(recipe)?.[1];
  const hash = /^HASH = '(.+)'/m.exec(recipe)?.[1];
  const url = /fetch_project\('zlib', f'(.+?)'/.exec(recipe)?.[1]?.replace("{VERSION}", `${version}`);
  if (!version || !hash || !url) {
    throw new BuildError(`Cannot read the zlib port of ${folder}. Take its emcc off PATH to use Emscripten ${PINNED}.`);
  }
  const source = await ensureSource({ name: "zlib", version, url, algorithm: "sha512", hash });
  const port = join(`${env.EM_CACHE}`, "ports", "zlib");
  if (!existsSync(port)) {
    say("the first build also compiles the C library and zlib, which takes about a minute");
    // Emscripten empties a cache that it has not yet checked, so let it check this one first.
    run(join(folder, "emcc"), ["--check"], { env, quiet: true });
    await createFolder(port, (scratch) => {
      cpSync(source.folder, join(scratch, "zlib", `zlib-${version}`), { recursive: true });
      writeFileSync(join(scratch, "zlib", ".emscripten_url"), `${url}\n`);
      return join(scratch, "zlib");
    });
  }
  return source;
}
