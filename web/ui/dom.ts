// Finding the page's elements, and the lists that fill its panel.
import { type Child, element, fill, setText } from "../../js/viewer/ui/dom.js";

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as T;
}

export function onClick(id: string, action: () => void): HTMLButtonElement {
  const found = byId<HTMLButtonElement>(id);
  found.addEventListener("click", action);
  return found;
}

/** A titled list, or nothing when it has no items. */
export function listSection(title: string, items: readonly Child[]): HTMLElement[] {
  const rows = items.map((item) => element("li", "", item));
  return items.length === 0 ? [] : [element("h3", "", title), fill(element("ul"), rows)];
}

export function switchRow(label: string, on: boolean, onChange: (input: HTMLInputElement) => void): HTMLElement {
  const input = Object.assign(element("input"), { type: "checkbox", role: "switch", checked: on });
  input.addEventListener("change", () => onChange(input));
  return element("label", "entry", element("span", "", label), input);
}

/** A label with a text, or with up to three numbers in columns. Rows without a value are left out. */
export type Row = readonly [label: string, value: string | readonly string[] | undefined];

export function valueSection(title: string, rows: readonly Row[]): HTMLElement[] {
  const cells = rows.flatMap(([label, value]) => {
    if (value === undefined) return [];
    const cell =
      typeof value === "string"
        ? element("dd", "", value)
        : element("dd", "numbers", ...value.map((number) => element("span", "", number)));
    return [element("dt", "", label), cell];
  });
  return cells.length === 0 ? [] : [element("h3", "", title), fill(element("dl"), cells)];
}

/** Changes only the texts of `parent` where its shape already matches, so live values can be selected and read. */
export function patch(parent: HTMLElement, children: readonly HTMLElement[]): void {
  const next = fill(element("div"), children);
  const [have, want] = [parent, next].map((root) => [...root.querySelectorAll("*")]);
  const same = (a: Element, b: Element) =>
    a.tagName === b.tagName && a.className === b.className && a.childElementCount === b.childElementCount;
  if (have.length !== want.length || !have.every((each, at) => same(each, want[at]))) fill(parent, children);
  else for (const [at, each] of have.entries()) if (!each.firstElementChild) setText(each, want[at].textContent ?? "");
}
