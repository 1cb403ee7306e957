// All that is printed goes through here, so that text from a file cannot drive the terminal.

/** A fault in the command line itself, found before any work is done. */
export class UsageError extends Error {}

/** Control characters, line separators and the marks that reorder bidirectional text. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

const escapeCharacter = (character: string): string =>
  SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

export const printable = (text: string): string => text.replace(UNSAFE, escapeCharacter);

export const quote = (text: string): string => `"${text}"`;

const MOST_QUOTED = 6;

/** The first few, and how many more there are. */
export const quoteList = (texts: readonly string[]): string =>
  texts.slice(0, MOST_QUOTED).map(quote).join(", ") +
  (texts.length > MOST_QUOTED ? ` and ${texts.length - MOST_QUOTED} more` : "");

/** JSON that is safe on a terminal too; the extra escapes read back as the same text. */
export const toJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, undefined, indent).replace(UNSAFE, (found) =>
    found === "\n" ? found : escapeCharacter(found),
  );

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count} ${count === 1 ? noun : plural}`;

export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { code, syscall } = error as NodeJS.ErrnoException;
  // Node words these as "ENOENT: no such file or directory, open 'PATH'", and callers name the path themselves.
  if (syscall) return /^\w+: ([^,]+),/.exec(error.message)?.[1] ?? error.message;
  return error.name === "RigreelError" ? `${error.message} [${code}]` : error.message;
}

let progress = "";
let watchingErrors = false;
let watchingOutput = false;

function writeError(text: string): void {
  // With nowhere to put messages, the work still goes on.
  if (!watchingErrors) process.stderr.on("error", () => {});
  watchingErrors = true;
  process.stderr.write(text);
}

const CLEAR_LINE = "\r\x1b[K";

/** Replaces the last line of a terminal; "" removes it. */
export function showProgress(text: string): void {
  // Wrapping is switched off, since only one row can be rewritten.
  const line = text && `\x1b[?7l${printable(text)}\x1b[?7h`;
  if (line !== progress) writeError(CLEAR_LINE + line);
  progress = line;
}

/** An error also makes the exit status 1. */
export function report(level: "error" | "warning", message: string): void {
  if (level === "error") process.exitCode = 1;
  writeError(`${progress && CLEAR_LINE}rigreel: ${level}: ${printable(message)}\n${progress}`);
}

/** Settles once the system has taken the data, which gives back-pressure. Ends the process when it cannot be taken. */
export function writeOutput(data: string | Uint8Array): Promise<void> {
  if (!watchingOutput) {
    process.stdout.on("error", (error: NodeJS.ErrnoException) => {
      showProgress("");
      // A reader that has had enough, such as `head`, is no fault.
      if (error.code !== "EPIPE" && error.code !== "ECONNRESET") {
        report("error", `cannot write to standard output: ${describeError(error)}`);
      }
      process.exit();
    });
  }
  watchingOutput = true;
  return new Promise((resolve) => process.stdout.write(data, (error) => error || resolve()));
}
