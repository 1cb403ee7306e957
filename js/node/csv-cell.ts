import { printable } from "./terminal.js";

/** What a spreadsheet would run. Apostrophes before it count too, so that the guard can be taken off again. */
const FORMULA = /^'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;
/** Semicolons and tabs too, since spreadsheets in some locales split at them. */
const NEEDS_QUOTES = /[",;\t\r\n]|^\s|\s$/;

/** Text from a file as a cell that stays text, in a spreadsheet and on a terminal. */
export function csvCell(raw: string, toTerminal: boolean): string {
  const shown = toTerminal ? printable(raw) : raw;
  const text = FORMULA.test(shown) ? `'${shown}` : shown;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
