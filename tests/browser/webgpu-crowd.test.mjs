import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium, openPage, serve } from "./support.mjs";

const [server, browser] = await Promise.all([serve(), launchChromium()]);
after(() => Promise.all([browser.close(), server.close()]));
const { page, errors } = await openPage(browser, server.url, { viewport: { width: 160, height: 120 } });
page.setDefaultTimeout(120_000);

test("the WebGPU example draws 1,000 characters, each in its own pose, without Three.js", async () => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.addInitScript(() => {
    // One frame is enough on a CPU, and it is read back as it is submitted.
    const spy = (prototype, name, listener) => {
      const original = prototype[name];
      prototype[name] = function (...args) {
        const result = original.apply(this, args);
        return listener(...args) ?? result;
      };
    };
    // The poses must not depend on how long the page took to start.
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (callback) => request(() => callback(1000));
    const seen = { draws: [], poses: 0 };
    spy(GPURenderPassEncoder.prototype, "drawIndexed", (_, instances) => void seen.draws.push(instances));
    spy(GPUQueue.prototype, "writeBuffer", (buffer, _, array) => {
      if (!(buffer.usage & GPUBufferUsage.STORAGE)) return;
      const size = array.length / 1000;
      seen.poses = new Set(
        Array.from({ length: 1000 }, (_, i) => array.subarray(i * size, (i + 1) * size).join()),
      ).size;
    });
    spy(GPUQueue.prototype, "onSubmittedWorkDone", () => {
      const context = new OffscreenCanvas(160, 120).getContext("2d");
      context.drawImage(document.querySelector("canvas"), 0, 0);
      const pixels = new Uint32Array(context.getImageData(0, 0, 160, 120).data.buffer);
      window.seen = { ...seen, colors: new Set(pixels).size };
      return new Promise(() => {});
    });
  });
  await page.goto(`${server.url}/examples/webgpu/`);
  const seen = await (await page.waitForFunction(() => window.seen, undefined, { polling: 100 })).jsonValue();
  assert.deepEqual(seen.draws, [1000]);
  assert.ok(seen.poses > 900, `${seen.poses} poses`);
  assert.ok(seen.colors > 500, `${seen.colors} colours`);
  assert.deepEqual(
    requests.filter((url) => url.includes("three")),
    [],
  );
  assert.deepEqual(errors, []);
});

test("the WebGPU example says what is wrong with a count, and claims no characters", async () => {
  const answers = { abc: /whole number .* "abc"/, 0: /whole number/, 2.5: /whole number/, 200000: /at most \d+ char/ };
  for (const [count, answer] of Object.entries(answers)) {
    await page.goto(`${server.url}/examples/webgpu/?count=${count}`);
    await page.locator("output", { hasNotText: "Loading" }).waitFor();
    assert.match(await page.locator("output").innerText(), answer);
  }
});
