// Finds the files that a scene refers to, without leaving the scene's own folder.
import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { isImageName, otherImageNames } from "../images/names.js";

const PROJECT_MODEL = "model.demo3dx";
/** A scene may lie at the top of a huge tree, such as a home folder. */
const MOST_SEARCHED_ENTRIES = 50_000;

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

export const isProjectFolderName = (path: string): boolean => /\.demo3dx$/i.test(basename(path));

export const isProjectModel = (file: string): boolean => basename(file).toLowerCase() === PROJECT_MODEL;

/** The file to load for a path: itself, or the model of a Demo3D folder. */
export function sceneFile(path: string): string {
  if (!statSync(path).isDirectory()) return path;
  const model = readdirSync(path).find(isProjectModel);
  if (model === undefined) throw new Error("is a folder with no Model.demo3dx in it");
  return join(path, model);
}

const fold = (name: string): string => name.normalize().toLowerCase();

export class Resources {
  readonly #folder: string;
  readonly #allows: (path: string) => boolean;
  readonly #listings = new Map<string, Dirent[]>();
  #byName: Map<string, string[]> | undefined;

  private constructor(folder: string, allows: (path: string) => boolean) {
    this.#folder = realpathSync(folder);
    this.#allows = allows;
  }

  static imagesIn(folder: string): Resources {
    return new Resources(folder, isImageName);
  }

  /** Images, a .gltf file's buffers, and all of a Demo3D folder. It sees each folder as it is when first searched. */
  static beside(file: string): Resources {
    const isBuffer = (path: string): boolean => /\.(gltf|glb|vrm)$/i.test(file) && /\.(bin|glbin|glbuf)$/i.test(path);
    return new Resources(dirname(file), (path) => isProjectModel(file) || isImageName(path) || isBuffer(path));
  }

  /** The real path of what the scene calls `written`, or else of an image that differs from it in its extension. */
  find(written: string): string | undefined {
    for (const name of [written, ...otherImageNames(written)]) {
      const found = this.#findExactly(name);
      if (found !== undefined) return found;
    }
    return undefined;
  }

  /** By its relative path, then by its name, both in any case. */
  #findExactly(written: string): string | undefined {
    const parts = written.split(/[\\/]/).filter((part) => part !== "" && part !== ".");
    if (parts.length === 0) return undefined;
    return this.#admit(this.#follow(parts)) ?? this.#namesakes(parts).map(this.#admit).find(Boolean);
  }

  readonly #admit = (path: string | undefined): string | undefined => {
    if (path === undefined) return undefined;
    try {
      // Judged by where it really is, since a link can lead anywhere.
      const real = realpathSync(path);
      const allowed = isInside(this.#folder, real) && this.#allows(real);
      return allowed && statSync(real).isFile() ? real : undefined;
    } catch {
      return undefined;
    }
  };

  #list(folder: string): Dirent[] {
    let entries = this.#listings.get(folder);
    if (!entries) {
      try {
        entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !name.startsWith("."));
      } catch {
        entries = [];
      }
      this.#listings.set(folder, entries);
    }
    return entries;
  }

  #follow(parts: string[]): string | undefined {
    let path = this.#folder;
    for (const part of parts) {
      const entries = this.#list(path);
      const entry = entries.find(({ name }) => name === part) ?? entries.find(({ name }) => fold(name) === fold(part));
      if (!entry) return undefined;
      path = join(path, entry.name);
    }
    return path;
  }

  /** First those whose folders end most like `parts`, then the nearest. */
  #namesakes(parts: string[]): string[] {
    this.#byName ??= this.#index();
    const wanted = parts.map(fold).reverse();
    const agreement = (path: string): number =>
      [...fold(path).split(sep).reverse(), ""].findIndex((part, i) => part !== wanted[i]);
    return (this.#byName.get(wanted[0]) ?? []).toSorted((a, b) => agreement(b) - agreement(a));
  }

  #index(): Map<string, string[]> {
    const byName = new Map<string, string[]>();
    const folders = [this.#folder];
    let seen = 0;
    for (const folder of folders) {
      if (seen > MOST_SEARCHED_ENTRIES) break;
      for (const entry of this.#list(folder)) {
        seen++;
        const path = join(folder, entry.name);
        if (!entry.isDirectory()) byName.set(fold(entry.name), [...(byName.get(fold(entry.name)) ?? []), path]);
        else if (entry.name !== "node_modules") folders.push(path);
      }
    }
    return byName;
  }
}
