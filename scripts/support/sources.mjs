// The sources of the C libraries that go into the WebAssembly: a pinned release, or Debian's when it is out of reach.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { BuildError, cache, createFolder, run, say, tryRun, which } from "./system.mjs";

/** @typedef {{ name: string, version: string, url: string, algorithm: string, hash: string }} Release */
/** @typedef {{ name: string, folder: string, version: string }} Source */

/** @type {Release} */
export const EXPAT = {
  name: "expat",
  version: "2.8.5",
  url: "https://github.com/libexpat/libexpat/releases/download/R_2_8_5/expat-2.8.5.tar.xz",
  algorithm: "sha256",
  hash: "1e727b8933ec51a77a9a9d9afcf8e688bce45d907c13e36ab7393fe36e703182",
};

/** @type {Release} */
export const LIBDEFLATE = {
  name: "libdeflate",
  version: "1.26",
  url: "https://github.com/ebiggers/libdeflate/archive/v1.26.tar.gz",
  algorithm: "sha256",
  hash: "bba03fffc5538576213675ce6968fcff6ce2e67d82e4d5febea2d05f9f13cf85",
};

/** @type {Release} */
export const ZLIB = {
  name: "zlib",
  version: "1.3.1",
  url: "https://github.com/madler/zlib/archive/refs/tags/v1.3.1.tar.gz",
  algorithm: "sha512",
  hash: "8c9642495bafd6fad4ab9fb67f09b268c69ff9af0f4f20cf15dfc18852ff1f312bd8ca41de761b3f8d8e90e77d79f2ccacd3d4c5b19e475ecf09d021fdfe9088",
};

const CONNECT_SECONDS = 8;
const DOWNLOAD_SECONDS = 300;
/** Hosts that did not answer, so that a closed network costs one wait. @type {Set<string>} */
const silentHosts = new Set();

/** @param {string} url @param {string} file @returns {Promise<boolean>} false if the address is out of reach */
export async function download(url, file) {
  const { host } = new URL(url);
  if (silentHosts.has(host)) return false;
  // Unlike Node's fetch, curl honours the user's proxy settings.
  const limits = ["--connect-timeout", `${CONNECT_SECONDS}`, "--max-time", `${DOWNLOAD_SECONDS}`];
  if (which("curl")) {
    if (tryRun("curl", ["--fail", "--silent", "--location", ...limits, "--output", file, url]) !== undefined)
      return true;
  } else {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), CONNECT_SECONDS * 1000);
    const response = await fetch(url, { signal: abort.signal }).catch(() => undefined);
    clearTimeout(timer);
    const bytes = response?.ok ? await response.arrayBuffer().catch(() => undefined) : undefined;
    if (bytes) {
      writeFileSync(file, new Uint8Array(bytes));
      return true;
    }
  }
  silentHosts.add(host);
  return false;
}

/** Unpacks an archive that holds one folder. @param {string} archive @param {string} folder */
export function unpack(archive, folder) {
  mkdirSync(folder);
  run("tar", ["-xf", archive, "-C", folder, "--strip-components=1"], { quiet: true });
  return folder;
}

/** @param {Release} release @param {string} scratch @returns {Promise<Omit<Source, "name"> | undefined>} */
async function fetchRelease({ url, algorithm, hash, version }, scratch) {
  const archive = join(scratch, basename(url));
  if (!(await download(url, archive))) return undefined;
  const actual = createHash(algorithm).update(readFileSync(archive)).digest("hex");
  if (actual !== hash) throw new BuildError(`${url} has the ${algorithm} hash ${actual}, not the pinned ${hash}`);
  return { folder: unpack(archive, join(scratch, "release")), version };
}

/** Copies the machine's apt sources for its own release as source entries. @param {string} parts @param {string} suite */
function copyAptSources(parts, suite) {
  const folder = "/etc/apt/sources.list.d";
  const files = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  const namesSuite = new RegExp(`\\s${suite}(\\s|$)`);
  for (const file of [...files, "/etc/apt/sources.list"].filter(existsSync)) {
    const separator = file.endsWith(".sources") ? "\n\n" : "\n";
    const entries = readFileSync(file, "utf8")
      .split(separator)
      .filter((entry) => namesSuite.test(entry))
      .map((entry) => entry.replace(/^Types:.*$/m, "Types: deb-src").replace(/^deb\s/, "deb-src "));
    writeFileSync(join(parts, basename(file)), `${entries.join(separator)}\n`);
  }
}

/**
 * Uses a private apt state, so it needs no root and leaves the machine's settings alone.
 * @param {string} name @param {string} scratch @returns {Omit<Source, "name"> | undefined}
 */
function fetchDebianSource(name, scratch) {
  if (!which("apt-get")) return undefined;
  const suite = /^VERSION_CODENAME=(\w+)/m.exec(readFileSync("/etc/os-release", "utf8"))?.[1];
  if (!suite) return undefined;
  for (const path of ["parts", "lists/partial", "cache/archives/partial", "out"]) {
    mkdirSync(join(scratch, path), { recursive: true });
  }
  copyAptSources(join(scratch, "parts"), suite);
  const options = [
    "Dir::Etc::SourceList=/dev/null",
    `Dir::Etc::SourceParts=${scratch}/parts`,
    `Dir::State::Lists=${scratch}/lists`,
    `Dir::Cache=${scratch}/cache`,
    `Acquire::http::Timeout=${CONNECT_SECONDS}`,
    "Acquire::Retries=1",
  ].flatMap((option) => ["-o", option]);
  const out = join(scratch, "out");
  tryRun("apt-get", [...options, "update"]);
  if (tryRun("apt-get", [...options, "source", `${name}/${suite}`], { cwd: out }) === undefined) return undefined;
  const entries = readdirSync(out, { withFileTypes: true });
  const folder = entries.find((entry) => entry.isDirectory());
  const version = entries.map((entry) => /_(.+)\.dsc$/.exec(entry.name)?.[1]).find(Boolean);
  return folder && { folder: join(out, folder.name), version: `${version} (source package of ${suite})` };
}

/** Finds a library's sources in the cache, fetching them first if needed. @param {Release} release @returns {Promise<Source>} */
export async function ensureSource(release) {
  const { name } = release;
  const folder = join(cache, "sources", `${name}-for-${release.version}`);
  const versionFile = ".rigreel-version";
  if (!existsSync(folder)) {
    say(`fetching the sources of ${name} ${release.version} into ${folder}`);
    await createFolder(folder, async (scratch) => {
      let found = await fetchRelease(release, scratch);
      if (!found) say(`${release.url} is out of reach; trying the system's source package`);
      found ??= fetchDebianSource(name, scratch);
      if (!found) {
        throw new BuildError(
          `Cannot fetch the sources of ${name}. Download ${release.url} and run:\n` +
            `  mkdir ${folder} && tar -xf ${basename(release.url)} -C ${folder} --strip-components=1`,
        );
      }
      writeFileSync(join(found.folder, versionFile), found.version);
      return found.folder;
    });
  }
  const stamp = join(folder, versionFile);
  return { name, folder, version: existsSync(stamp) ? readFileSync(stamp, "utf8") : release.version };
}
