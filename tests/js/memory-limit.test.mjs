// The limit on a load's memory as a whole, tried on small files whose items no other limit counts.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { load } from "rigreel";
import { arm, assertNear, characterBytes, open, refuses, worldPosition } from "./support/core.mjs";
import { nested } from "./support/demo3d-writer.mjs";
import { zip } from "./support/zip-writer.mjs";

const recording = (body) => zip({ "Model.xml": `<Scene>${body}</Scene>` });
const nodes = (count, attributes) => recording(`<Nodes>${`<Node ${attributes} />`.repeat(count)}</Nodes>`);

const MOST = 64e6;
const GREEDY = {
  "attribute pairs": () => nodes(2000, `CustomAttributes="${"a||".repeat(2000)}"`),
  "one-key tracks": () =>
    recording(`<Nodes><Node /></Nodes><Updates>${'<X Node="0" Time="0" Value="1" />'.repeat(6e5)}</Updates>`),
  "entries in Materials": () => nodes(2000, `Materials="${"0 ".repeat(6000)}"`),
  "different spheres": () =>
    nested({ C: Array.from({ length: 20_000 }, (_, i) => ({ type: "SphereVisual", P: { Radius: 1 + i } })) }),
};

// In a process of its own, whose peak size tells.
const MEASURE = `
  import { readFileSync } from "node:fs";
  import { load } from "rigreel";
  const file = readFileSync(0);
  (await load(Buffer.from("<Scene />"))).dispose();
  const before = process.memoryUsage.rss();
  const { code, message } = await load(file, { limits: { memoryBytes: ${MOST} } }).catch((error) => error);
  const peak = Number(/VmHWM:\\s*(\\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]) * 1024;
  console.log(JSON.stringify({ code, message, growth: peak - before }));`;

for (const [name, make] of Object.entries(GREEDY)) {
  test(`a file of many ${name} stops at memoryBytes`, async () => {
    if (process.platform !== "linux")
      return refuses(make(), "LIMIT_EXCEEDED", /"memoryBytes"/, { limits: { memoryBytes: MOST } });
    const child = spawnSync(process.execPath, ["--input-type=module", "-e", MEASURE], {
      input: make(),
      encoding: "utf8",
      cwd: import.meta.dirname,
    });
    assert.equal(child.status, 0, child.stderr);
    const { code, message, growth } = JSON.parse(child.stdout);
    assert.equal(code, "LIMIT_EXCEEDED");
    assert.match(message, /64000000 bytes.*"memoryBytes"/);
    // The engine's own growth, as it compiles and collects, is no part of the limit.
    assert.ok(growth < MOST + 32e6, `the process grew by ${growth} bytes`);
  });
}

test("one element cannot hold a list so long that an abort would wait for it", async () => {
  await refuses(
    nodes(1, `CustomAttributes="${"a||".repeat(2e6)}"`),
    "LIMIT_EXCEEDED",
    /more than 1000000 CustomAttributes/,
  );
  await refuses(nodes(1, `Materials="${"0 ".repeat(2e6)}"`), "LIMIT_EXCEEDED", /more than 1000000 Materials/);
});

test("an abort ends a load of many attributes", async () => {
  const controller = new AbortController();
  const fractions = [];
  const onProgress = (fraction) => fractions.push(fraction) === 3 && controller.abort();
  await assert.rejects(load(GREEDY["attribute pairs"](), { signal: controller.signal, onProgress }), {
    name: "AbortError",
  });
  assert.ok(fractions.at(-1) < 0.5);
});

test("a file within memoryBytes loads as it does without, and any lower value refuses it cleanly", async (t) => {
  const [limited, free] = [
    await open(t, characterBytes, { limits: { memoryBytes: 16e6 } }),
    await open(t, characterBytes),
  ];
  assert.deepEqual(limited.meshes[0].positions, free.meshes[0].positions);
  for (const memoryBytes of [0, 1e5, 1e6])
    await refuses(characterBytes, "LIMIT_EXCEEDED", /"memoryBytes"/, { limits: { memoryBytes } });
  await assert.rejects(load(characterBytes, { limits: { memoryBytes: -1 } }), {
    name: "RangeError",
    message: /memoryBytes/,
  });
});

test("where a memory of 4 GiB is refused, a smaller one serves", async (t) => {
  const { Memory } = WebAssembly;
  const refused = [];
  t.mock.method(WebAssembly, "Memory", function refusing(descriptor) {
    if (descriptor.maximum <= 8192) return new Memory(descriptor);
    refused.push(descriptor.maximum);
    throw new RangeError("could not allocate memory");
  });
  // Two at once, so that a kept instance cannot serve both.
  const scenes = await Promise.all([0, 1].map(() => open(t, new Blob([arm().fbx.binary()]))));
  for (const scene of scenes) assertNear(worldPosition(scene.createPose().sample("swing", 1), "hand"), [0, 1.5, 0]);
  assert.deepEqual(refused.slice(0, 3), [65536, 32768, 16384]);
});
