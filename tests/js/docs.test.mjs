// Runs the manual's examples. A line that ends in "// → text" must print that text.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const pages = [
  "README.md",
  ...readdirSync(join(root, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(root, page), "utf8");
const node = (args, input) => execFileSync(process.execPath, args, { cwd: root, input, encoding: "utf8" });

for (const page of pages) {
  for (const [index, [, code]] of [...read(page).matchAll(/^```js\n(.*?)^```/gms)].entries()) {
    test(`${page}: example ${index + 1} runs`, () => {
      const printed = node(["--input-type=module"], code).split("\n");
      for (const [, wanted] of code.matchAll(/\/\/ → (.*)$/gm))
        assert.ok(printed.includes(wanted), `${wanted} is not in ${printed}`);
    });
  }
}

test("every link within the manual leads to a file and a heading", () => {
  const anchor = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  for (const page of pages) {
    for (const [, path, fragment] of read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(join(root, target)), `${page} links to ${path}`);
      if (!fragment) continue;
      const anchors = [...read(target).matchAll(/^#+ (.*)$/gm)].map(([, heading]) => anchor(heading));
      assert.ok(anchors.includes(fragment), `${page} links to ${path}#${fragment}`);
    }
  }
});

test("examples/hand.mjs prints a hand that rises", () => {
  const heights = node(["examples/hand.mjs"])
    .trim()
    .split("\n")
    .map((row) => Number(row.split(/ +/)[3]));
  assert.ok(heights.length > 5 && heights.every((height) => height > 0 && height < 2), String(heights));
  assert.ok(new Set(heights).size > 2);
});
