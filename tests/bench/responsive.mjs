// How long a page's main thread is held while the warehouse is opened.
import { readFileSync } from "node:fs";
import { launchChromium, openPage, serve } from "../browser/support.mjs";
import { figure } from "./measure.mjs";

async function longestPauses() {
  const [{ loadInWorker }, { createPlayback }] = await Promise.all([import("rigreel/worker"), import("rigreel/three")]);
  const file = await (await fetch("/warehouse.raw3d")).blob();
  // The longest gap between the ticks of a timer bounds the longest task.
  const watch = async (work) => {
    let [last, longest] = [performance.now(), 0];
    const tick = () => {
      longest = Math.max(longest, performance.now() - last);
      last = performance.now();
    };
    const timer = setInterval(tick, 1);
    const result = await work();
    tick();
    clearInterval(timer);
    return [longest, result];
  };
  const [loading, scene] = await watch(() => loadInWorker(file));
  const [building] = await watch(() => createPlayback(scene));
  return [loading, building];
}

export default async function measure({ warehouse }) {
  const server = await serve({ pages: { "/warehouse.raw3d": readFileSync(warehouse) } });
  const browser = await launchChromium();
  try {
    const rounds = [];
    for (let round = 0; round < 3; round++) {
      const { page } = await openPage(browser, server.url);
      rounds.push(await page.evaluate(longestPauses));
      await page.close();
    }
    return ["loadInWorker()", "createPlayback()"].map((name, i) =>
      figure(`warehouse: a page's longest pause during ${name}`, Math.min(...rounds.map((round) => round[i])), "ms"),
    );
  } finally {
    await browser.close();
    await server.close();
  }
}
