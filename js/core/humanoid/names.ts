// What a node's name says of the part that it plays. A name is evidence, never proof: hierarchy and shape have a say.
import type { Finger, LimbPart, Side } from "./bones.js";

/** "Other" is a known thing that is no bone of ours, such as hair or an eyelid. */
export type Part =
  LimbPart | Finger | "Finger" | "Shoulder" | "Toes" | "Hips" | "Spine" | "Neck" | "Head" | "Eye" | "Jaw" | "Other";

export interface Label {
  side?: Side;
  part?: Part;
  /** What some schemes mean by the same word: SMPL's "shoulder" is the upper arm, and its "hip" the thigh. */
  otherwise?: Part;
  /** A bone that shares out a limb's roll. */
  twist: boolean;
  /** An IK target, a control or a marker. */
  control: boolean;
  /** It only shows where its parent ends. */
  tip: boolean;
  metacarpal: boolean;
  /** The first digit after "finger", for schemes that number the fingers. */
  fingerNumber?: number;
}

// Each meaning, with the words that have it.
const VOCABULARY = {
  left: "l left lf lft gauche izquierda izquierdo",
  right: "r right rt rgt droit droite derecha derecho",
  upper: "upper up upr",
  lower: "lower low lo lwr fore",
  hips: "hips hip pelvis",
  spine: "spine chest torso abdomen waist back thorax ribs ribcage belly",
  neck: "neck",
  head: "head skull",
  eye: "eye eyeball",
  jaw: "jaw",
  clavicle: "clavicle clav collar collarbone scapula",
  shoulder: "shoulder shldr",
  arm: "arm",
  humerus: "humerus bicep",
  elbow: "elbow radius ulna",
  hand: "hand wrist",
  palm: "palm",
  metacarpal: "metacarpal carpal meta",
  leg: "leg",
  thigh: "thigh femur",
  knee: "knee shin calf tibia",
  ankle: "ankle",
  foot: "foot",
  toe: "toe toes ball",
  thumb: "thumb",
  index: "index pointer",
  middle: "middle mid",
  ring: "ring",
  little: "little pinky pinkie small",
  finger: "finger fingers digit",
  twist: "twist roll",
  control:
    "ik fk ctrl ctl control pole target effector eff marker mch tweak socket attach helper dummy share corrective driver",
  tip: "end tip nub top site",
  other:
    "hair skirt tail wing ear cape cloth coat sleeve breast bust weapon sword shield prop lid eyelid brow eyebrow lash " +
    "blink forehead lip tongue teeth cheek nose heel buttock footsteps metatarsals",
  face: "face",
  filler: "joint jnt bone base bend def",
} as const;

type Meaning = keyof typeof VOCABULARY;

let entries: Map<string, Meaning> | undefined;

/** Built on first use, since most programs never look for a body. */
function dictionary(): Map<string, Meaning> {
  entries ??= new Map(
    Object.entries(VOCABULARY).flatMap(([meaning, words]) =>
      words.split(" ").map((word) => [word, meaning as Meaning]),
    ),
  );
  return entries;
}

const LONGEST_WORD = 11;

// The first row whose meanings are all in a name decides, so "LeftHandThumb1" is a thumb and "LeftForeArm" no upper arm.
const RULES: [meanings: Meaning[], part: Part, otherwise?: Part][] = [
  [["other"], "Other"],
  [["toe"], "Toes"],
  [["thumb"], "Thumb"],
  [["index"], "Index"],
  [["ring"], "Ring"],
  [["lower", "arm"], "LowerArm"],
  [["upper", "arm"], "UpperArm"],
  [["lower", "leg"], "LowerLeg"],
  [["upper", "leg"], "UpperLeg"],
  [["elbow"], "LowerArm"],
  [["humerus"], "UpperArm"],
  [["thigh"], "UpperLeg"],
  [["knee"], "LowerLeg"],
  [["ankle"], "Foot"],
  [["foot"], "Foot", "Toes"],
  [["clavicle"], "Shoulder"],
  [["shoulder"], "Shoulder", "UpperArm"],
  [["eye"], "Eye"],
  [["jaw"], "Jaw"],
  [["face"], "Other"],
  [["neck"], "Neck"],
  [["head"], "Head"],
  [["hips"], "Hips", "UpperLeg"],
  [["spine"], "Spine"],
  [["little"], "Little"],
  [["middle"], "Middle"],
  [["finger"], "Finger"],
  [["hand"], "Hand"],
  [["palm"], "Hand"],
  [["arm"], "UpperArm", "LowerArm"],
  [["leg"], "LowerLeg", "UpperLeg"],
];

/** The name in lower-case words and numbers, without its namespace. */
export function wordsOf(name: string): string[] {
  // Enough for any real name, and it bounds the work on a hostile one.
  const own = name.slice(Math.max(name.lastIndexOf(":"), name.lastIndexOf("|")) + 1).slice(-100);
  return (own.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+|\d+/gu) ?? []).map((word) => word.toLowerCase());
}

/** Splits what was run together, such as "lfemur" or "leftupleg". Undefined unless all of it is known. */
function splitWords(text: string): Meaning[] | undefined {
  const upTo: (Meaning[] | undefined)[] = [[]];
  for (let end = 1; end <= text.length; end++) {
    for (let start = Math.max(0, end - LONGEST_WORD); start < end && !upTo[end]; start++) {
      const before = upTo[start];
      const meaning = before && dictionary().get(text.slice(start, end));
      if (meaning) upTo[end] = [...before, meaning];
    }
  }
  return upTo[text.length];
}

/** Whether one letter was added, dropped, changed, or swapped with the next. */
function isSlipOf(text: string, word: string): boolean {
  if (Math.abs(text.length - word.length) > 1) return false;
  let at = 0;
  while (at < text.length && text[at] === word[at]) at++;
  const alike = (skipped: number, skippedInWord: number): boolean =>
    text.slice(at + skipped) === word.slice(at + skippedInWord);
  return (
    alike(1, 1) || alike(1, 0) || alike(0, 1) || (text[at] === word[at + 1] && text[at + 1] === word[at] && alike(2, 2))
  );
}

function meaningsOf(text: string): Meaning[] {
  const exact = splitWords(text);
  if (exact || text.length < 4) return exact ?? [];
  // Shorter words are one slip away from too many others: "head", "heel", "hand", "bend".
  for (const [word, meaning] of dictionary()) if (word.length >= 5 && isSlipOf(text, word)) return [meaning];
  // After a prefix that nothing sets apart, as in "mixamorigleftarm".
  for (let start = 3; start <= text.length - 4; start++) {
    const rest = splitWords(text.slice(start));
    if (rest) return rest;
  }
  return [];
}

/** The words that most of the names begin with: a figure called "Little_Red" has more than little fingers. */
function sharedPrefix(names: readonly string[][]): string[] {
  const prefix: string[] = [];
  for (let sharing = names; ; ) {
    const counts = new Map<string, number>();
    for (const { [prefix.length]: word } of sharing) if (word) counts.set(word, (counts.get(word) ?? 0) + 1);
    // Nearly half of a figure's names begin with "Left", and a lone limb's all do.
    const shared = [...counts].find(([, count]) => count > 0.6 * names.length && count > 8)?.[0];
    if (!shared || dictionary().get(shared) === "left" || dictionary().get(shared) === "right") return prefix;
    sharing = sharing.filter((words) => words[prefix.length] === shared);
    prefix.push(shared);
  }
}

export function readLabels(names: readonly string[]): Label[] {
  const split = names.map(wordsOf);
  const prefix = sharedPrefix(split);
  const known = new Map<string, Meaning[]>();
  return split.map((words) => {
    const has = new Set<Meaning>();
    let fingerNumber: number | undefined;
    for (const word of words.slice(prefix.every((shared, i) => words[i] === shared) ? prefix.length : 0)) {
      if (has.has("finger") && /^\d/.test(word)) fingerNumber ??= Number(word[0]);
      const meanings = known.get(word) ?? meaningsOf(word);
      known.set(word, meanings);
      for (const meaning of meanings) has.add(meaning);
    }
    const rule = has.size > 0 ? RULES.find(([meanings]) => meanings.every((meaning) => has.has(meaning))) : undefined;
    return {
      side: has.has("left") === has.has("right") ? undefined : has.has("left") ? "left" : "right",
      part: rule?.[1],
      otherwise: rule?.[2],
      twist: has.has("twist"),
      control: has.has("control"),
      tip: has.has("tip"),
      metacarpal: has.has("metacarpal") || has.has("palm"),
      fingerNumber,
    };
  });
}
