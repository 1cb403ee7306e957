// The programs and libraries that the build and the tests take from the system.
import { existsSync } from "node:fs";
import { which } from "./system.mjs";

/** @returns {string | undefined} */
export function findChromium() {
  const onPath = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"].map(which).find(Boolean);
  const onMac = ["/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"].find(existsSync);
  return process.env.RIGREEL_CHROMIUM || onPath || onMac;
}
