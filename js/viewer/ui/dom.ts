// Making elements. A string always becomes a text node, so nothing from a file is ever read as markup.
export type Child = Node | string;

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

/** Gives a control that shows no text its name, and a tooltip that may add its key. */
export function named<T extends HTMLElement>(control: T, name: string, key?: string): T {
  control.setAttribute("aria-label", name);
  control.title = key ? `${name} (${key})` : name;
  return control;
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

/** Lets the browser draw and answer input before the caller goes on. */
export function breathe(): Promise<void> {
  return new Promise((resume) => setTimeout(resume));
}
