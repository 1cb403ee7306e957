// Writes js/core/generated from the C sources, so that what C and JS both know is written once, in C.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensureEmscripten } from "./emscripten.mjs";
import { BuildError, listFiles, root, run } from "./system.mjs";

const FOLDER = join(root, "js/core/generated");
const HEADING = "// Generated from src/ by scripts/support/bindings.mjs.";
/** Matches the name in `} name;`, `name = 3,` or `#define name 3` on a line that ends in the mark. */
const MARKED = /^(?:#define (\w+).*|.*} (\w+);|.*\b(RR_\w+) = .*?) *\/\/ Shared with JS\b/gm;

/** @param {string} path */
const read = (path) => readFileSync(join(root, path), "utf8");
/** @param {string} code */
const withoutComments = (code) => code.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, "");
/** @param {string} list @param {string} separator */
const split = (list, separator) =>
  list
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);

/** @param {string} type a C type @returns {string} what it is in a call from JS */
function jsType(type) {
  if (type.includes("*")) return "Address";
  if (/\bu?int64_t\b/.test(type)) return "bigint";
  return /\bbool\b/.test(type) ? "boolean" : "number";
}

/** @returns {string} a declaration of every RR_EXPORT */
function declareExports() {
  const code = withoutComments(listFiles("src/wasm", /\.c$/).map(read).join("\n"));
  const methods = [...code.matchAll(/RR_EXPORT\(([^,]+),\s*(\w+)\)\s*\(([^)]*)\)/g)].map(([, result, name, list]) => {
    const parameters = split(list.trim() === "void" ? "" : list, ",").map((parameter) => {
      const [, type, id, brackets] = /^([\s\S]*?)(\w+)(\[.*\])?$/.exec(parameter) ?? [];
      // The prefix keeps a name such as `import` from being a keyword.
      return `_${id}: ${brackets ? "Address" : jsType(type).replace("boolean", "boolean | number")}`;
    });
    return `  ${name}(${parameters.join(", ")}): ${result === "void" ? result : jsType(result).replace("boolean", "0 | 1")};`;
  });
  const address =
    "/** 0 is NULL. One past 2 GiB comes back negative, so read it with `>>> 0`. */\ntype Address = number;";
  return `${address}\n\nexport interface Exports {\n  _initialize(): void;\n${methods.join("\n")}\n}\n`;
}

/**
 * @param {string} code preprocessed C @param {string} name
 * @returns {{ kind: string, members: string[] }} the constants of that enum, or the fields of that struct
 */
function findTypedef(code, name) {
  const end = code.search(new RegExp(`}\\s*${name};`));
  const start = code.lastIndexOf("typedef ", end);
  // A character constant may be a brace or a comma.
  const definition = code.slice(start, end).replace(/'\\?.'/g, "0");
  const [, kind, body] = /^typedef (enum|struct)[\w\s]*{([\s\S]*)/.exec(definition) ?? [];
  if (end < 0 || !kind) throw new BuildError(`${name} is shared with JS, but is no typedef of an enum or a struct`);
  if (kind === "enum") return { kind, members: split(body, ",").map((item) => item.replace(/\s*=[\s\S]*/, "")) };
  // Only the outermost fields count, and not those of a struct or union within.
  let fields = body.replace(/\[[^\]]*\]/g, "");
  while (/{[^{}]*}/.test(fields)) fields = fields.replace(/\w*\s*{[^{}]*}/, "");
  return { kind, members: fields.match(/\w+(?=\s*[,;])/g) ?? [] };
}

/** @param {string[]} constants @returns {string[]} each in lower case with dashes, less the words that all begin with */
function shortNames(constants) {
  const words = constants.map((constant) => constant.toLowerCase().split("_"));
  const first = words[0].findIndex((word, i) => words.some((other) => other[i] !== word || i === other.length - 1));
  return words.map((list) => list.slice(first).join("-"));
}

/**
 * Asks the compiler that builds the module for every value, size and offset.
 * @param {string[]} headers @returns {Promise<string>} constants for all that is marked in them
 */
async function declareShared(headers) {
  const { folder, env } = await ensureEmscripten();
  /** @param {string} input @param {...string} flags */
  const compile = (input, ...flags) =>
    run(join(folder, "emcc"), ["-xc", "-", "-o", "-", "-Isrc", "-msimd128", "-w", ...flags], {
      env,
      input,
      quiet: true,
    });
  const includes = `#include <stddef.h>\n${headers.map((path) => `#include "${path.slice("src/".length)}"\n`).join("")}`;
  const code = compile(includes, "-E", "-P");

  const lines = headers
    .flatMap((path) => [...read(path).matchAll(MARKED)])
    .flatMap(([, macro, type, constant]) => {
      /** @param {string} name */
      const declare = (name) => `export const ${name} = <<${name}>>;`;
      if (!type) return declare(macro ?? constant);
      const { kind, members } = findTypedef(code, type);
      if (kind === "struct") {
        const offsets = members.map((field) => `${field}: <<offsetof(${type}, ${field})>>`);
        return `export const ${type} = { sizeof: <<sizeof(${type})>>, ${offsets.join(", ")} } as const;`;
      }
      const cases = members.filter((member, i) => i < members.length - 1 || !member.endsWith("_COUNT"));
      return [...members.map(declare), `export const ${type}_names = ${JSON.stringify(shortNames(cases))} as const;`];
    });

  const template = `${lines.join("\n")}\n`;
  const expression = /<<(.*?)>>/g;
  const probes = [...template.matchAll(expression)].map(([, value], i) => `const long long probe_${i} = ${value};`);
  const values = compile(includes + probes.join("\n"), "-S", "-emit-llvm").match(/(?<=^@probe_\d+ .* i64 )-?\d+/gm);
  return template.replace(expression, () => `${values?.shift()}`);
}

export async function generateBindings() {
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, "exports.ts"), `${HEADING}\n${declareExports()}`);

  // Compiling takes a second, so it waits for a header to change.
  const headers = listFiles("src", /\.h$/);
  const inputs = [...headers, "scripts/support/bindings.mjs"].map(read).join("\n");
  const heading = `${HEADING}\n// ${createHash("sha256").update(inputs).digest("hex")}\n`;
  const file = join(FOLDER, "shared.ts");
  if (existsSync(file) && readFileSync(file, "utf8").startsWith(heading)) return;
  const marked = headers.filter((path) => read(path).search(MARKED) >= 0);
  writeFileSync(file, `${heading}${await declareShared(marked)}export {};\n`);
}
