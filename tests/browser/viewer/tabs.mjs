// The tabs in which the page and the element are tested, and how a test knows that they have finished drawing.
import assert from "node:assert/strict";
import { after, before } from "node:test";
import { launchChromium } from "../support.mjs";

/** Only a stuck test waits this long, even where a busy processor does the drawing. */
const PATIENCE_MILLISECONDS = 120_000;

let browser;
/** A new tab's process takes longer to start than most tests take to run, so a tab serves one test after another. */
const spareTabs = [];
before(async () => {
  browser = await launchChromium();
});
after(() => browser.close());

/** Runs in each page before its own scripts. There, `drawn()` waits until no viewer has a picture left to draw. */
function watchDrawing() {
  const { requestAnimationFrame: request, cancelAnimationFrame: cancel } = window;
  const waiting = new Set();
  let running;
  window.requestAnimationFrame = (callback) => {
    const id = request((now) => {
      waiting.delete(id);
      running = callback;
      callback(now);
      running = undefined;
    });
    // WebGPURenderer counts frames with a callback that asks for itself for ever, and draws nothing.
    if (callback !== running) waiting.add(id);
    return id;
  };
  window.cancelAnimationFrame = (id) => {
    waiting.delete(id);
    cancel(id);
  };
  /** A new observer reports after the next frame, when a viewer's own have heard of its size and whether it is in sight. */
  const observed = () =>
    new Promise((done) => {
      const observer = new IntersectionObserver(() => {
        observer.disconnect();
        setTimeout(done);
      });
      observer.observe(document.documentElement);
    });
  const recolours = () =>
    [document, ...Array.from(document.querySelectorAll("rigreel-viewer"), ({ shadowRoot }) => shadowRoot)]
      .flatMap((root) => root?.getAnimations() ?? [])
      .some((animation) => animation instanceof CSSTransition);
  window.drawn = async () => {
    for (let busy = true; busy; busy ||= waiting.size > 0) {
      busy = recolours();
      await observed();
    }
  };

  // A card that goes away by itself would otherwise race the test that reads it.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(".card.fading { animation-play-state: paused }");
  document.adoptedStyleSheets = [sheet];
}

async function takeTab(options) {
  const kind = JSON.stringify(options);
  const at = spareTabs.findIndex((spare) => spare.kind === kind);
  if (at >= 0) return spareTabs.splice(at, 1)[0];
  const page = await browser.newPage(options);
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  await page.addInitScript(watchDrawing);
  return { kind, page };
}

/**
 * Opens an address in a tab until the test ends, and then expects that the page has logged no error but those that
 * match `expectedErrors`. By default it asks for reduced motion, so a viewer starts paused.
 */
export async function openTab(t, address, { expectedErrors, viewport, reducedMotion = "reduce", ...options } = {}) {
  const tab = await takeTab(options);
  const { page } = tab;
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.stack || String(error)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(async () => {
    for (const type of ["pageerror", "console", "request"]) page.removeAllListeners(type);
    await page.unrouteAll();
    await page.goto("about:blank");
    spareTabs.push(tab);
    assert.deepEqual(
      errors.filter((error) => !expectedErrors?.test(error)),
      [],
    );
  });
  await page.setViewportSize(viewport ?? { width: 740, height: 440 });
  await page.emulateMedia({ reducedMotion, colorScheme: "light" });
  await page.goto(address);
  return page;
}

/** Runs `action`, and waits until the page has handled the event that it causes. The browser may send that later. */
export async function untilHeard(page, type, action) {
  const listener = await page.evaluateHandle(
    (name) => ({ heard: new Promise((done) => addEventListener(name, () => done(), { capture: true, once: true })) }),
    type,
  );
  await action();
  await listener.evaluate(({ heard }) => heard);
}
