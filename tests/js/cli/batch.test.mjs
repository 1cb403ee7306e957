// `rigreel sample` over many inputs: where they go, jobs, failures and interruptions.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, linkSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { readCsv, slider, workspace } from "../support/cli.mjs";

const takes = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`in/${10 + i}.fbx`, slider(i + 1)]));
const lastX = (csv) => Number(String(csv).trim().split("\n").at(-1).split(",")[2]);

async function until(condition) {
  for (const end = Date.now() + 30000; !condition(); await setTimeout(2)) assert.ok(Date.now() < end, "timed out");
}

test("a folder is searched in any case and mirrored, and a broken file stops nothing else", (t) => {
  const { run, list, read, path } = workspace(t, {
    "in/a.fbx": slider(1),
    "in/broken.fbx": slider().subarray(0, 400),
    "in/day 2/B.FBX": slider(2),
    "in/._a.fbx": "not a scene",
    "in/notes.txt": "not a scene",
  });
  symlinkSync(path("in"), path("in/loop"));
  for (const jobs of ["1", "2"]) {
    const { status, stdout, stderr } = run("sample", "in", "missing.fbx", "--out", jobs, "--jobs", jobs);
    assert.deepEqual([status, stdout.length], [1, 0]);
    assert.match(stderr, /error: in\/broken\.fbx: .*\[TRUNCATED\]/);
    assert.match(stderr, /error: missing\.fbx: no such file/);
    assert.match(stderr, /2 of 4 inputs failed/);
    assert.deepEqual(list(jobs), ["a.csv", "day 2/B.csv"]);
    assert.deepEqual([lastX(read(`${jobs}/a.csv`)), lastX(read(`${jobs}/day 2/B.csv`))], [1, 2]);
  }
});

test("standard output is one table in the order of the inputs, whatever the number of jobs", (t) => {
  const { run } = workspace(t, { "in/0.fbx": "broken", ...takes(4) });
  // Each input's text is larger than what may be held ahead of its turn.
  const sample = (fps, jobs) => run("sample", "in", "--fps", fps, "--jobs", jobs);
  assert.deepEqual(
    readCsv(sample("1", "3").stdout).map((row) => `${row.file} ${row.x}`),
    [0, 1, 2, 3].flatMap((i) => [`in/${10 + i}.fbx 0`, `in/${10 + i}.fbx ${i + 1}`]),
  );
  const [one, three] = [sample("250000", "1"), sample("250000", "3")];
  assert.ok(one.stdout.length > 64e6 && one.stdout.equals(three.stdout));
  assert.deepEqual([three.status, three.stderr], [1, one.stderr]);
});

test("files have the same bytes whatever the number of jobs", (t) => {
  const { output, list, read } = workspace(t, takes(5));
  for (const format of ["jsonl", "npz"]) {
    const [one, three] = ["1", "3"].map((jobs) => {
      output("sample", "in", "--format", format, "--jobs", jobs, "--out", format + jobs);
      return list(format + jobs).map((name) => read(`${format}${jobs}/${name}`));
    });
    assert.equal(one.length, 5);
    assert.deepEqual(three, one);
  }
});

test("--out is a file for one input, unless it is or looks like a folder", (t) => {
  const { output, list, read, path } = workspace(t, { "a.fbx": slider(), "out/folder/keep": "", target: "old" });
  symlinkSync(path("target"), path("out/link"));
  for (const out of ["plain", "new/deep.jsonl", "slash/", "folder", "link"])
    output("sample", "a.fbx", "-o", `out/${out}`);
  assert.deepEqual(list("out"), ["folder/a.csv", "folder/keep", "link", "new/deep.jsonl", "plain", "slash/a.csv"]);
  assert.match(String(read("out/new/deep.jsonl")), /^\{"time":0,/);
  assert.ok(lstatSync(path("out/link")).isSymbolicLink());
  assert.deepEqual(read("target"), output("sample", "a.fbx", "--out", "-"));
});

test("two inputs never share an output", (t) => {
  const files = ["x/a.fbx", "y/a.fbx", "y/a.raw3d", "y/b.fbx"];
  const { output, run, list, read } = workspace(t, Object.fromEntries(files.map((file, i) => [file, slider(i + 1)])));
  const written = (out) => Object.fromEntries(list(out).map((name) => [name, lastX(read(`${out}/${name}`))]));
  output("sample", ...files, "./x/a.fbx", "--out", "files");
  assert.deepEqual(written("files"), { "x/a.fbx.csv": 1, "y/a.fbx.csv": 2, "y/a.raw3d.csv": 3, "b.csv": 4 });
  output("sample", "x", "y", "--out", "folders");
  assert.deepEqual(written("folders"), { "x/a.csv": 1, "y/a.fbx.csv": 2, "y/a.raw3d.csv": 3, "y/b.csv": 4 });
  for (const flags of [
    ["--out", "all.csv"],
    ["--format", "npz"],
  ]) {
    const { status, stderr } = run("sample", "y", ...flags);
    assert.equal(status, 2);
    assert.match(stderr, /3 inputs cannot share/);
  }
});

test("an input is never overwritten, under any name", (t) => {
  const project = { "p.demo3dx/Model.demo3dx": "model", "p.demo3dx/layers.csv": "layers" };
  const { run, read, path } = workspace(t, { "a.fbx": slider(), "b.fbx": slider(), "c.csv": slider(), ...project });
  symlinkSync(path("a.fbx"), path("soft.csv"));
  linkSync(path("a.fbx"), path("hard.csv"));
  const cases = [
    ["a.fbx", "a.fbx"],
    ["a.fbx", "b.fbx"],
    ["a.fbx", "soft.csv"],
    ["a.fbx", "hard.csv"],
    ["c.csv", "."],
    ["a.fbx", "p.demo3dx"],
    ["p.demo3dx", "p.demo3dx/layers.csv"],
  ];
  for (const [input, out] of cases) {
    const { status, stderr } = run("sample", input, "--out", out);
    assert.equal(status, 2, out);
    assert.match(stderr, /never overwritten/);
  }
  for (const file of ["a.fbx", "b.fbx", "c.csv"]) assert.deepEqual(read(file), Buffer.from(slider()));
});

test("a failure leaves the earlier output as it was", (t) => {
  const { run, read, list } = workspace(t, { "a.fbx": slider(), "out/a.csv": "earlier" });
  assert.equal(run("sample", "a.fbx", "--clip", "Nothing", "--out", "out").status, 1);
  assert.deepEqual([list("out"), String(read("out/a.csv"))], [["a.csv"], "earlier"]);
  assert.match(run("sample", "a.fbx", "--out", "out/a.csv/b.csv").stderr, /cannot write out\/a\.csv\/b\.csv/);
});

test("a killed run leaves only whole files, and --skip-existing finishes it", async (t) => {
  const { start, output, list, read, path } = workspace(t, takes(6));
  const args = ["sample", "in", "--fps", "100000", "--jobs", "2", "--out"];
  const child = start(...args, "out");
  const isPartial = (name) => name.endsWith(".partial");
  // Stopped while it is looked at, so that the state that was seen is the state that is killed.
  for (let names = []; !(names.some(isPartial) && !names.every(isPartial)); ) {
    assert.equal(child.exitCode, null, "the run ended before it could be killed");
    child.kill("SIGCONT");
    await setTimeout(5);
    child.kill("SIGSTOP");
    await setTimeout(10);
    names = existsSync(path("out")) ? list("out") : [];
  }
  child.kill("SIGKILL");
  await once(child, "exit");
  const finished = list("out").filter((name) => !isPartial(name));
  const inodes = () => finished.map((name) => statSync(path(`out/${name}`)).ino);
  const before = inodes();
  assert.ok(finished.length < 6);

  output(...args, "out", "--skip-existing");
  output(...args, "whole");
  assert.deepEqual(inodes(), before);
  assert.deepEqual(list("out"), list("whole"));
  for (const name of list("whole")) assert.ok(read(`out/${name}`).equals(read(`whole/${name}`)), name);
});

for (const jobs of ["1", "2"]) {
  test(`an interrupt removes unfinished files, with ${jobs} jobs`, async (t) => {
    const { start, list, path } = workspace(t, takes(2));
    const child = start("sample", "in", "--fps", "1e9", "--jobs", jobs, "--out", "out");
    await until(() => existsSync(path("out")) && list("out").length === Number(jobs));
    child.kill("SIGINT");
    assert.deepEqual(await once(child, "exit"), [null, "SIGINT"]);
    assert.deepEqual(list("out"), []);
  });

  // A billion frames could not be computed first, or held.
  test(`output streams, and a closed pipe ends it quietly, with ${jobs} jobs`, async (t) => {
    const child = workspace(t, takes(2)).start("sample", "in", "--fps", "1e9", "--jobs", jobs);
    const errors = child.stderr.toArray();
    await once(child.stdout, "data");
    child.stdout.destroy();
    assert.deepEqual(await once(child, "exit"), [0, null]);
    assert.deepEqual(await errors, []);
  });
}

test("shards cover each input once, and an input keeps its shard when others are added", (t) => {
  const { output, write } = workspace(t, takes(24));
  const shards = () =>
    [1, 2, 3].map((part) => {
      const csv = output("sample", "in", "--times=0", "--jobs", "1", "--shard", `${part}/3`);
      return String(csv).match(/in\/\d\d\.fbx/g);
    });
  const before = shards();
  assert.deepEqual(before.flat().sort(), Object.keys(takes(24)));
  write("in/0.fbx", slider());
  assert.deepEqual(shards(), before);
});
