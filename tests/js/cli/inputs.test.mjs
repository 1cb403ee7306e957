// The command line on the inputs and outputs that people really have.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync, truncateSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { CLI, slider, workspace } from "../support/cli.mjs";
import { wall } from "../support/cli-figures.mjs";
import { zip } from "../support/zip-writer.mjs";

test("a name that is not UTF-8 is reported, and the other inputs are still done", (t) => {
  const { run, path, list } = workspace(t, { "in/a.fbx": slider() });
  const latin1 = (name) => Buffer.from(path(name), "latin1");
  try {
    mkdirSync(latin1("in/M\xfcller"));
  } catch {
    return t.skip("this file system takes UTF-8 alone");
  }
  for (const name of ["M\xfcller/b.fbx", "caf\xe9.fbx", "caf\xe9.txt"]) writeFileSync(latin1(`in/${name}`), slider());
  const { status, stderr } = run("sample", "in", "--out=out");
  execFileSync("rm", ["-r", path("in")]);
  assert.deepEqual([status, list("out")], [1, ["a.csv"]]);
  assert.deepEqual(stderr.match(/in\/\S+(?=: its name is not UTF-8)/g), ["in/M\ufffdller", "in/caf\ufffd.fbx"]);
});

test("an output is not named like a format that it does not hold", (t) => {
  const { run, output, list } = workspace(t, { "a.fbx": slider() });
  const cases = {
    "walk.glb": /"rigreel convert"/,
    "walk.BVH": /"rigreel convert"/,
    "walk.xlsx": /would hold CSV\. End it in \.csv or \.jsonl or \.npz/,
    "walk.parquet": /would hold CSV/,
    "walk.csv.gz": /would hold CSV/,
  };
  for (const [out, message] of Object.entries(cases)) {
    const { status, stderr } = run("sample", "a.fbx", "--out", out);
    assert.equal(status, 2, out);
    assert.match(stderr, message);
  }
  output("sample", "a.fbx", "--out=walk.txt");
  output("sample", "a.fbx", "--out=walk.json", "--format=jsonl");
  assert.deepEqual(list("."), ["a.fbx", "walk.json", "walk.txt"]);
});

test("a file over the limit is refused without being read", (t) => {
  const { path } = workspace(t, { "huge.fbx": slider() });
  truncateSync(path("huge.fbx"), 1.5e9);
  const report = "data:text/javascript,process.on('exit',()=>{console.log(process.resourceUsage().maxRSS)})";
  assert.throws(
    () => execFileSync(process.execPath, ["--import", report, CLI, "info", path("huge.fbx")], { stdio: "pipe" }),
    ({ status, stdout, stderr }) => {
      assert.match(String(stderr), /inputBytes.*\[LIMIT_EXCEEDED\]/);
      return status === 1 && Number(stdout) < 500_000;
    },
  );
});

test("a pipe is read when it is named, and never hangs a run", async (t) => {
  const { run, start, path, list } = workspace(t, { "in/b.fbx": slider() });
  execFileSync("mkfifo", [path("in/a.fbx")]);
  const searched = run("sample", "in", "--out=out");
  assert.deepEqual([searched.status, list("out")], [1, ["b.csv"]]);
  assert.match(searched.stderr, /a\.fbx: is a pipe/);
  assert.match(run("info", "in/a.fbx").stderr, /is a pipe that nothing writes to/);
  assert.match(run("view", "in/a.fbx").stderr, /is a pipe/);
  const piped = execFileSync("sh", [
    "-c",
    'cat "$0" | "$1" "$2" info /dev/stdin',
    path("in/b.fbx"),
    process.execPath,
    CLI,
  ]);
  assert.match(String(piped), /Slide: 1 s/);

  const silentWriter = openSync(path("in/a.fbx"), "r+");
  t.after(() => closeSync(silentWriter));
  const child = start("sample", "in/a.fbx", "--out=a.csv");
  await setTimeout(1000);
  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [null, "SIGINT"]);
});

test("a read-only disk is named", (t) => {
  const { path } = workspace(t, { "a.fbx": slider() });
  // What Node does on one: the check fails with the cause, and a recursive mkdir with "no such file".
  const readOnly = `data:text/javascript,import fs from "node:fs"; import { syncBuiltinESMExports } from "node:module";
    const fail = (text) => () => { throw Object.assign(new Error(text), { syscall: "any" }); };
    fs.accessSync = fail("EROFS: read-only file system, access");
    fs.mkdirSync = fail("ENOENT: no such file or directory, mkdir");
    syncBuiltinESMExports();`;
  const args = ["--import", readOnly, CLI, "sample", path("a.fbx"), "--out", path("new/deep/")];
  assert.throws(
    () => execFileSync(process.execPath, args, { stdio: "pipe" }),
    /cannot write .*: read-only file system/,
  );
});

test("an image is found under another extension", (t) => {
  const { output } = workspace(t, { "a.fbx": wall(), "maps/Wall.png": "an image" });
  assert.equal(JSON.parse(output("info", "a.fbx", "--json")).textures[0].found, true);
});

test("a gzipped FBX, and a ZIP of one with its images, are opened", (t) => {
  const files = { "in/a.fbx.gz": gzipSync(slider()), "in/notes.zip": zip({ "notes.txt": "no scene" }) };
  const { output, list } = workspace(t, {
    ...files,
    "b.zip": zip({ "source/wall.fbx": wall(), "maps/wall.png": "image" }),
  });
  output("sample", "in", "b.zip", "--out=out");
  assert.deepEqual(list("out"), ["a.csv", "b.csv"]);
  assert.equal(JSON.parse(output("info", "b.zip", "--json")).textures[0].found, true);
});
