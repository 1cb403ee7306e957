import assert from "node:assert/strict";
import { after, test } from "node:test";
import { raw3d, track } from "../js/support/raw3d-writer.mjs";
import { launchChromium, openPage, serve } from "./support.mjs";

const needy = raw3d({
  nodes: [{ Name: "belt" }],
  textures: [{ Path: "logo.png" }],
  updates: [track("UserData", { Node: 0 }, [0, 1], "one two three")],
});
const server = await serve({ pages: { "/needy.raw3d": needy } });
const browser = await launchChromium();
after(() => Promise.all([browser.close(), server.close()]));
const { page, errors } = await openPage(browser, server.url);
await page.evaluate(async () => {
  Object.assign(globalThis, await import("rigreel"), await import("rigreel/worker"));
  globalThis.fetchBlob = async (path) => (await fetch(path)).blob();
  globalThis.failure = (loading) => loading.then(String, (error) => `${error.code ?? error.name}: ${error.message}`);
});

for (const name of ["character.fbx", "warehouse.raw3d"]) {
  test(`${name} is the same from a worker, and progress rises from 0 to 1`, async () => {
    const { here, there, fractions, size } = await page.evaluate(async (path) => {
      const blob = await fetchBlob(path);
      const bytes = await blob.arrayBuffer();
      const describe = (scene) => ({
        names: scene.nodes.names.join(),
        meshes: scene.meshes.map(
          ({ positions, indices }) => `${positions.reduce((a, b) => a + b, 0)} ${indices.length}`,
        ),
        matrices: scene.createPose().sample(0, 0.7).worldMatrices.join(),
      });
      const fractions = [];
      const there = [
        await loadInWorker(bytes, { onProgress: (share) => fractions.push(share) }),
        await loadInWorker(blob),
      ];
      return { here: describe(await load(blob)), there: there.map(describe), fractions, size: bytes.byteLength };
    }, `/examples/assets/${name}`);
    assert.deepEqual(there, [here, here]);
    assert.ok(size > 0, "the caller's bytes are not taken away");
    assert.deepEqual([fractions[0], fractions.at(-1), fractions], [0, 1, fractions.toSorted((a, b) => a - b)]);
  });
}

test("resolvers run on the page", async () => {
  const result = await page.evaluate(async () => {
    const scene = await loadInWorker(await fetchBlob("/needy.raw3d"), {
      resolveResource: async (path) => new TextEncoder().encode(path),
      resolveStringKeys: ({ encoded, times }) => [encoded, times.join()],
    });
    const texts = [0, 1].map((seconds) => scene.createPose().sample(0, seconds).node(0).userData);
    return [new TextDecoder().decode(scene.textures[0].bytes), ...texts];
  });
  assert.deepEqual(result, ["logo.png", "one two three", "0,1"]);
});

test("refusals, wrong options and a callback's own error come through, and every worker ends", async () => {
  const { results, ended } = await page.evaluate(async () => {
    const blob = await fetchBlob("/needy.raw3d");
    const controller = new AbortController();
    let ended = 0;
    const counted = (script) => () => {
      const worker = new Worker(script, { type: "module" });
      worker.terminate = () => Worker.prototype.terminate.call(worker, ended++);
      return worker;
    };
    const attempts = [
      [blob.slice(0, 100)],
      [blob, { limits: { nodes: 0 } }],
      [blob, { limits: { bones: 1 } }],
      [blob, { resolveResource: () => Promise.reject(new SyntaxError("mine")) }],
      [blob, { resolveResource: () => "text" }],
      [
        blob,
        { signal: controller.signal, resolveResource: () => new Promise(() => controller.abort(new URIError("stop"))) },
      ],
      [blob, { createWorker: counted("/package.json") }],
    ];
    const results = [];
    for (const [source, options] of attempts) {
      results.push(
        await failure(loadInWorker(source, { createWorker: counted("/dist/worker/thread.js"), ...options })),
      );
    }
    return { results, ended };
  });
  const expected = [
    /^TRUNCATED/,
    /^LIMIT_EXCEEDED.*"nodes"/,
    /^TypeError.*limits\.bones/,
    /^SyntaxError: mine/,
    /^TypeError.*resolveResource/,
    /^URIError: stop/,
    /^WORKER_UNAVAILABLE.*createWorker/,
  ];
  for (const [i, pattern] of expected.entries()) assert.match(results[i], pattern);
  assert.equal(ended, expected.length);
  assert.deepEqual(
    errors.filter((error) => !/MIME type/.test(error)),
    [],
  );
});

test("several loads at once all arrive", async () => {
  const names = await page.evaluate(async () => {
    const blob = await fetchBlob("/needy.raw3d");
    const scenes = await Promise.all(Array.from({ length: 8 }, () => loadInWorker(blob)));
    return scenes.map((scene) => scene.nodes.names[0]);
  });
  assert.deepEqual(names, Array(8).fill("belt"));
});
