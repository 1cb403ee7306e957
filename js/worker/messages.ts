// What the page and the worker say to each other during one load.
import type { ErrorCode } from "../core/codes.js";
import type { ImportedMesh, ImportedScene } from "../core/load/imported.js";
import type { LoadOptions, Source, StringKeyRequest } from "../core/types.js";

export type ToWorker =
  | {
      type: "load";
      module: WebAssembly.Module;
      source: Source;
      options: Pick<LoadOptions, "space" | "span" | "metersPerUnit" | "motionOnly" | "includeHiddenLayers" | "limits">;
      resolvesResources: boolean;
      resolvesStrings: boolean;
    }
  | { type: "answer"; ticket: number; answer: unknown };

export type Question = { type: "resource"; path: string } | { type: "strings"; request: StringKeyRequest };

export type ToPage =
  | (Question & { ticket: number })
  | { type: "progress"; fraction: number }
  | { type: "meshes"; meshes: ImportedMesh[] }
  | { type: "scene"; scene: ImportedScene; block: Uint8Array }
  /** A RigreelError does not survive cloning, so it travels as its code. */
  | { type: "refusal"; code: ErrorCode; message: string }
  | { type: "error"; error: unknown };
