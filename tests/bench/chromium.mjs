// The FBX rows in Chromium.
import { readFileSync } from "node:fs";
import { launchChromium, openPage, serve } from "../browser/support.mjs";
import { shortName } from "./measure.mjs";

// Isolation gives the page a fine clock.
const headers = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

export default async function measure({ files }) {
  const server = await serve({
    headers,
    pages: Object.fromEntries(files.map((path, i) => [`/${i}.fbx`, readFileSync(path)])),
  });
  const browser = await launchChromium();
  try {
    const { page } = await openPage(browser, server.url);
    const names = files.map((path) => `Chromium ${browser.version().split(".")[0]}, ${shortName(path)}`);
    return await page.evaluate(async (names) => {
      const { loadRow, poseRows } = await import("/tests/bench/fbx.mjs");
      const rows = [];
      for (const rowsOf of [poseRows, loadRow]) {
        for (const [i, name] of names.entries()) {
          const bytes = new Uint8Array(await (await fetch(`/${i}.fbx`)).arrayBuffer());
          rows.push(await rowsOf(name, bytes, { targets: false }));
        }
      }
      return rows.flat();
    }, names);
  } finally {
    await browser.close();
    await server.close();
  }
}
