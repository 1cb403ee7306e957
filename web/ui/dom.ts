// Making and finding elements. A string always becomes a text node, so nothing from a file is ever read as markup.
type Child = Node | string;

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found as T;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(className: string, action: () => void, ...children: Child[]): HTMLButtonElement {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}

export function onClick(id: string, action: () => void): HTMLButtonElement {
  const found = byId<HTMLButtonElement>(id);
  found.addEventListener("click", action);
  return found;
}

export function setPressed(target: HTMLElement, pressed: boolean): void {
  target.setAttribute("aria-pressed", String(pressed));
}

/** Leaves equal text alone, so that a selection in it survives. */
export function setText(target: Node, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Unlike replaceChildren(...children), it takes more than a call has room for. */
export function fill<T extends HTMLElement>(parent: T, children: Iterable<Child>): T {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
  return parent;
}

/** A titled list, or nothing when it has no items. */
export function listSection(title: string, items: readonly Child[]): HTMLElement[] {
  const rows = items.map((item) => element("li", "", item));
  return items.length === 0 ? [] : [element("h3", "", title), fill(element("ul"), rows)];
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

/** Lets the browser draw and answer input before the caller goes on. */
export function breathe(): Promise<void> {
  return new Promise((resume) => setTimeout(resume));
}
