// Shell patterns over node names: *, ?, [a-z], [!a-z], {a,b}, and \ before a character that is meant as it is.

/** "*", or a test of one character. */
type Step = "*" | ((character: string) => boolean);

const BRACES = /(?<!\\)\{([^{}]*,[^{}]*)\}/s;
const STEP = /\\(.)|\[([!^]?)(.[^\]]*)\]|./gsu;

export function expandBraces(pattern: string): string[] {
  const found = BRACES.exec(pattern);
  if (!found) return [pattern];
  const [before, after] = [pattern.slice(0, found.index), pattern.slice(found.index + found[0].length)];
  return found[1].split(",").flatMap((choice) => expandBraces(before + choice + after));
}

function parseStep([text, escaped, negation, set]: RegExpMatchArray): Step {
  if (text === "*") return text;
  if (text === "?") return () => true;
  if (set === undefined) return (character) => character === (escaped ?? text);
  const ranges = [...set.matchAll(/(.)(?:-(.))?/gsu)];
  return (character) => ranges.some(([, low, high = low]) => character >= low && character <= high) === !negation;
}

/** Goes back to the last star only, where a regular expression could take exponential time on a long name. */
function matches(steps: Step[], characters: string[]): boolean {
  let step = 0;
  let star = -1;
  let starEnd = 0;
  for (let at = 0; at < characters.length; ) {
    const test = steps[step];
    if (test === "*") [star, starEnd] = [step++, at];
    else if (test?.(characters[at])) [step, at] = [step + 1, at + 1];
    else if (star >= 0) [step, at] = [star + 1, ++starEnd];
    else return false;
  }
  return steps.slice(step).every((rest) => rest === "*");
}

/** For a pattern whose braces have been expanded. */
export function compileGlob(pattern: string): (name: string) => boolean {
  const steps = [...pattern.matchAll(STEP)].map(parseStep);
  return (name) => matches(steps, [...name]);
}
