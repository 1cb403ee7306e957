import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { publint } from "publint";
import { root } from "../../scripts/support/system.mjs";
import { install, newFolder, pack, runIn } from "./support/installed.mjs";

const folder = newFolder();
after(() => rmSync(folder, { recursive: true }));
const tarball = pack(folder);
const packed = join(folder, "packed");
mkdirSync(packed);
install(packed, tarball, "--prefer-offline");
const inPackage = (path) => join(packed, "node_modules/rigreel", path);

const CLIPS = "Idle Run Walk WalkForward Wave";
const PROGRAM = `
import { readFileSync } from "node:fs";
import { load } from "rigreel";
load(readFileSync("character.fbx")).then(
  (scene) => console.log(scene.clips.map((clip) => clip.name).sort().join(" ")),
  (error) => console.log(error.code, error.message),
);`;

const TYPED = `
import { load, RigreelError, type Scene } from "rigreel";
import { RigreelLoader } from "rigreel/three";
import { loadInWorker } from "rigreel/worker";
const scene: Scene = await load(new Uint8Array(), { space: "source", limits: { nodes: 1 } });
export const matrices: Float32Array = scene.createPose().sample(0, 1).worldMatrices;
export const others: [Promise<Scene>, RigreelLoader, typeof Error.prototype] = [
  loadInWorker(new Blob()), new RigreelLoader(), new RigreelError("TRUNCATED", ""),
];
// @ts-expect-error: this proves that the types are not "any".
await load(new Uint8Array(), { space: "blender" });`;

function runProgram(project) {
  writeFileSync(join(project, "main.js"), PROGRAM);
  return runIn(project, process.execPath, "main.js").trim();
}

function checkProject(project) {
  assert.equal(runProgram(project), CLIPS);
  assert.match(runIn(project, "node_modules/.bin/rigreel", "info", "character.fbx"), /WalkForward/);
  writeFileSync(join(project, "typed.ts"), TYPED);
  for (const module of ["nodenext", "preserve"]) {
    const flags = ["--noEmit", "--strict", "--target", "es2022", "--module", module, "--types", ""];
    runIn(project, join(root, "node_modules/.bin/tsc"), ...flags, "typed.ts");
  }
}

test("from npm pack, with no scripts, the library, its types and the command line work", () => {
  const { scripts } = JSON.parse(readFileSync(inPackage("package.json"), "utf8"));
  assert.deepEqual(
    Object.keys(scripts).filter((name) => /install|^prepare$/.test(name)),
    [],
  );
  checkProject(packed);
});

test("the core's types need no DOM library", () => {
  writeFileSync(join(packed, "node.ts"), 'import { setWasmSource } from "rigreel";\nsetWasmSource(new Uint8Array());');
  const flags = ["--noEmit", "--strict", "--lib", "es2022", "--module", "nodenext", "--types", "node"];
  assert.equal(runIn(packed, join(root, "node_modules/.bin/tsc"), ...flags, "node.ts"), "");
});

test("from a git URL, they work too", () => {
  const [repository, project] = [join(folder, "repository"), join(folder, "from-git")];
  // A copy, so that edits which are not committed are tested too. The tests' own files take no part in a build.
  const files = runIn(root, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files) if (file && existsSync(join(root, file))) cpSync(join(root, file), join(repository, file));
  runIn(repository, "git", "init");
  runIn(repository, "git", "add", ".");
  runIn(repository, "git", "-c", "user.name=rigreel", "-c", "user.email=", "commit", "--no-gpg-sign", "-m", "Copy");
  mkdirSync(project);
  install(project, `git+${pathToFileURL(repository)}`, "--prefer-offline");
  checkProject(project);
});

test("a missing .wasm says what to do", (t) => {
  const [path, aside] = [inPackage("dist/rigreel.wasm"), join(folder, "aside.wasm")];
  renameSync(path, aside);
  t.after(() => renameSync(aside, path));
  assert.match(runProgram(packed), /^WASM_UNAVAILABLE .*rigreel\.wasm.*Copy it.*setWasmSource/);
});

test("esbuild bundles a Node program with no configuration", () => {
  const stdin = { contents: PROGRAM, resolveDir: packed };
  buildSync({ stdin, bundle: true, platform: "node", outfile: join(packed, "bundle.cjs") });
  assert.equal(runIn(packed, process.execPath, "bundle.cjs").trim(), CLIPS);
});

test("Node gets the plain entry points, and a bundler for a server those that carry the WebAssembly", () => {
  const resolve = (...flags) =>
    runIn(
      packed,
      process.execPath,
      ...flags,
      "--input-type=module",
      "-e",
      'console.log(import.meta.resolve("rigreel"))',
    );
  assert.match(resolve("-C", "production"), /dist\/index\./);
  assert.match(resolve("-C", "webpack", "-C", "production", "-C", "module"), /dist\/embedded\/index\.js/);
});

test("CommonJS can import it, and it runs without the globals that Cloudflare Workers lack", () => {
  writeFileSync(join(packed, "main.js"), PROGRAM);
  const lacking = ["FinalizationRegistry", "WeakRef", "MessageChannel", "setImmediate"];
  writeFileSync(
    join(packed, "main.cjs"),
    `${lacking.map((name) => `delete globalThis.${name};`).join("")}import("./main.js");`,
  );
  assert.equal(runIn(packed, process.execPath, "main.cjs").trim(), CLIPS);
});

test("importing rigreel loads no other package, and converting works after a plain install", (t) => {
  runIn(packed, "node_modules/.bin/rigreel", "convert", "character.fbx", "-o", "character.glb");
  assert.equal(readFileSync(join(packed, "character.glb"), "latin1").slice(0, 4), "glTF");
  const alone = newFolder();
  t.after(() => rmSync(alone, { recursive: true }));
  for (const path of ["node_modules/rigreel", "package.json", "character.fbx"])
    cpSync(join(packed, path), join(alone, path), { recursive: true });
  assert.equal(runProgram(alone), CLIPS);
});

test("an install that was never built says what to run", (t) => {
  const [path, aside] = [inPackage("dist"), join(folder, "dist-aside")];
  renameSync(path, aside);
  t.after(() => renameSync(aside, path));
  for (const name of ["rigreel", "rigreel/three", "rigreel/gltf"])
    assert.throws(() => runIn(packed, process.execPath, "-e", `import("${name}")`), /run-npm-pack-in-a-clone/);
});

test("the installed manual's links lead somewhere, and the viewer is exported", () => {
  const pages = ["README.md", ...readdirSync(inPackage("docs")).map((name) => `docs/${name}`)];
  for (const page of pages.filter((name) => name.endsWith(".md"))) {
    for (const [, link] of readFileSync(inPackage(page), "utf8").matchAll(/\]\((?!https?:)([^)#]+)/g))
      assert.ok(existsSync(inPackage(join(dirname(page), link))), `${page} links to ${link}`);
  }
  const viewer = createRequire(join(packed, "main.js")).resolve("rigreel/viewer.html");
  assert.match(readFileSync(viewer, "utf8"), /^<!doctype html>/i);
});

test("publint has nothing to say", async () => {
  const { messages } = await publint({
    pack: { tarball: Uint8Array.from(readFileSync(tarball)).buffer },
    strict: true,
  });
  assert.deepEqual(messages, []);
});

test("the package carries its own licence and those of what is compiled into it", () => {
  assert.match(readFileSync(inPackage("LICENSE"), "utf8"), /MIT/);
  const sections = readFileSync(inPackage("dist/THIRD-PARTY-LICENSES.txt"), "utf8").split(
    /\n(?=.*, in \w+\.\w+\n=+\n)/,
  );
  for (const name of ["zlib", "expat", "libdeflate", "Emscripten", "musl", "three"]) {
    assert.match(sections.find((text) => text.startsWith(name)) ?? "", /Copyright|\(C\)/, name);
  }
});
