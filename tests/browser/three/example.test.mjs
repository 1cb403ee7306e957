import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./support.mjs";

const { newPage } = useBrowser();

test("the Three.js example plays, pauses, changes on a seek and returns on a seek back", async () => {
  const { page, errors } = await newPage("/examples/three/", { viewport: { width: 240, height: 240 } });
  await page.waitForFunction(() => document.querySelector("input").valueAsNumber > 0);
  await page.getByRole("button", { name: "Pause" }).click();
  const pictureAt = async (seconds) => {
    await page.getByLabel("Time").fill(String(seconds));
    await page.getByText(`${seconds.toFixed(2)} s`).waitFor();
    return page.locator("canvas").screenshot();
  };
  const [first, second, again] = [await pictureAt(0.25), await pictureAt(0.75), await pictureAt(0.25)];
  assert.ok(!first.equals(second) && first.equals(again));
  await page.getByRole("button", { name: "Play" }).click();
  await page.waitForFunction(() => document.querySelector("input").valueAsNumber !== 0.25);
  assert.deepEqual(errors, []);
  await page.close();
});

test("the crowd example draws, and a click picks a character", async () => {
  const { page, errors } = await newPage("/examples/three/crowd.html?count=1", {
    viewport: { width: 240, height: 240 },
  });
  await page.getByText("1 characters in").waitFor();
  // The body is here whichever way it faces and wherever it is in its stride. Lower down, the legs part.
  await page.mouse.click(120, 65);
  await page.getByText("Number 0 waves.").waitFor();
  await page.mouse.click(10, 230);
  await page.getByText("Click one.").waitFor();
  assert.deepEqual(errors, []);
  await page.close();
});
