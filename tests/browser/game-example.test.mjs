import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./three/support.mjs";

const { newPage } = useBrowser();

test("the fox of the game example walks and runs by the keys, and stops", async () => {
  const { page, errors } = await newPage("/examples/game/", { viewport: { width: 160, height: 160 } });
  const reaches = (least, most) =>
    page.waitForFunction(
      ([low, high]) => {
        const speed = Number.parseFloat(document.querySelector("output").value);
        return speed >= low && speed <= high;
      },
      [least, most],
    );
  await reaches(0, 0);
  await page.keyboard.down("ArrowUp");
  await page.keyboard.press("Space");
  await reaches(0.5, 0.56);
  await page.keyboard.down("Shift");
  await reaches(1.5, 1.65);
  await page.keyboard.up("ArrowUp");
  await reaches(0, 0.1);
  assert.deepEqual(errors, []);
  await page.close();
});
