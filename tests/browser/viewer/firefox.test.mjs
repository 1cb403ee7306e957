// The page and the element in Firefox. Playwright drives only its own build of it, so a page here reports by itself.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { findFirefox } from "../../../scripts/support/packages.mjs";
import { serve } from "../support.mjs";

const PREFERENCES = {
  "webgl.force-enabled": true,
  "ui.prefersReducedMotion": 1,
  "browser.aboutwelcome.enabled": false,
  "termsofuse.bypassNotification": true,
  "datareporting.policy.dataSubmissionEnabled": false,
  // Without a network it tries none of its own services. Loopback still works.
  "network.dns.disabled": true,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
};

/** Runs in Firefox. */
async function tryBoth() {
  const until = async (check) => {
    while (!check()) await new Promise((done) => setTimeout(done, 50));
    return check();
  };
  const orange = async (png) => {
    const image = await createImageBitmap(png);
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    return data.filter((red, at) => at % 4 === 0 && red > data[at + 2] + 100).length / (data.length / 4);
  };
  const frame = document.querySelector("iframe");
  /** Waits for the viewer in the frame to show the fox, and gives a function that clicks an item of its Save menu. */
  const opened = async () => {
    await until(() => frame.contentDocument.title.startsWith("character.fbx"));
    const { URL, HTMLAnchorElement, document } = frame.contentWindow;
    HTMLAnchorElement.prototype.click = () => {};
    return (id) =>
      new Promise((saved) => {
        URL.createObjectURL = saved;
        document.getElementById(id).click();
      });
  };

  const viewer = document.querySelector("rigreel-viewer");
  let inBetween = false;
  viewer.addEventListener("progress", ({ loaded }) => {
    inBetween ||= loaded > 0 && loaded < 1;
  });
  viewer.src = "/examples/assets/character.fbx";
  await until(() => viewer.scene || viewer.error);
  if (!inBetween) throw viewer.error ?? new Error("the progress had no fractions");
  viewer.play();
  await until(() => viewer.currentTime > 0 || viewer.paused);
  viewer.pause();
  viewer.currentTime = 0;
  const element = await orange(await viewer.toBlob());

  const save = await opened();
  const page = await orange(await save("save-png"));
  const playable = await save("save-playable");
  frame.contentDocument.title = "";
  frame.src = URL.createObjectURL(playable);
  const saved = await orange(await (await opened())("save-png"));
  return { element, page, saved };
}

/** Starts a program, and gives it with a promise of its end. */
function start(program, args, options) {
  const child = spawn(program, args, options);
  return { child, ended: once(child, "exit") };
}

test("the page, a page saved from it and the element draw the fox in Firefox", { timeout: 180_000 }, async (t) => {
  const firefox = findFirefox();
  assert.ok(firefox, "Firefox is not on PATH. Install it, or set RIGREEL_FIREFOX to its path.");
  let hear;
  const report = new Promise((resolve) => {
    hear = resolve;
  });
  const page = `<!doctype html><script type="module" src="/dist/element.js"></script>
    <rigreel-viewer loop style="width: 200px; height: 200px"></rigreel-viewer>
    <iframe src="/dist/viewer.html" width="320" height="360"></iframe>
    <script type="module">
      const result = await (${tryBoth})().catch((error) => ({ error: String(error) }));
      fetch("/report/" + encodeURIComponent(JSON.stringify(result)));
    </script>`;
  const answer = (known, path) => known[path] ?? (path.startsWith("/report/") ? hear(path.slice(8)) : undefined);
  const server = await serve({ pages: new Proxy({ "/": page }, { get: answer }) });
  t.after(() => server.close());

  const profile = mkdtempSync(join(tmpdir(), "rigreel-firefox-"));
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});`);
  writeFileSync(join(profile, "user.js"), lines.join("\n"));
  const env = { ...process.env };
  const args = ["--no-remote", "--profile", profile, server.url];
  let display;
  // On Linux it has WebGL only under a display.
  if (process.platform === "linux") {
    const options = { stdio: ["ignore", "pipe", "ignore"] };
    display = start("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x800x24"], options);
    const [number] = await once(createInterface(display.child.stdout), "line");
    Object.assign(env, { DISPLAY: `:${number}`, MOZ_ENABLE_WAYLAND: "0" });
  } else args.unshift("--headless");
  const browser = start(firefox, args, { env, stdio: "ignore" });
  t.after(async () => {
    // If it shut down in order, or lost its display first, its helpers could write to the profile while that is removed.
    browser.child.kill("SIGKILL");
    await browser.ended;
    display?.child.kill();
    await display?.ended;
    rmSync(profile, { recursive: true, force: true });
  });

  const result = JSON.parse(await report);
  assert.deepEqual(Object.keys(result), ["element", "page", "saved"], result.error);
  for (const [name, share] of Object.entries(result)) assert.ok(share > 0.005, `the ${name}'s picture is ${share} fox`);
});
