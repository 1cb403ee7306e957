// A text field that shows a changing number, and takes a typed one.
import { element, named } from "./dom.js";

export interface NumberField {
  readonly input: HTMLInputElement;
  /** It waits while the user types. */
  show(text: string, widestText?: string): void;
}

/** `parse` gives NaN for a text that it cannot read, and the user then sees `advice`. */
export function numberField(
  label: string,
  advice: string,
  parse: (text: string) => number,
  apply: (value: number) => void,
): NumberField {
  const input = named(element("input", "number"), label);
  Object.assign(input, { type: "text", autocomplete: "off", spellcheck: false, enterKeyHint: "go" });
  let shown = "";
  let typed = false;
  const commit = () => {
    const value = typed ? parse(input.value) : Number.NaN;
    typed = false;
    if (Number.isFinite(value)) apply(value);
    input.setCustomValidity("");
    input.value = shown;
  };
  input.addEventListener("focus", () => input.select());
  input.addEventListener("blur", commit);
  input.addEventListener("input", () => {
    typed = true;
    input.setCustomValidity("");
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") typed = false;
    if (event.key !== "Enter" || !typed || Number.isFinite(parse(input.value))) return;
    // Any other Enter or Esc goes on to the viewer's keys, which take the focus away.
    event.preventDefault();
    input.setCustomValidity(advice);
    input.reportValidity();
  });
  return {
    input,
    show(text, widestText = text) {
      shown = text;
      // Or the slider would shift whenever the number gains a digit.
      input.style.setProperty("--characters", String(Math.max(text.length, widestText.length)));
      if (!input.matches(":focus")) input.value = text;
    },
  };
}
