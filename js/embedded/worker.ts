import "./wasm.js";
import { loadInWorker as loadFromUrl } from "../worker/index.js";

declare const WORKER_SCRIPT: string;

let address: string | undefined;

function createWorker(): Worker {
  address ??= URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
  return new Worker(address);
}

export const loadInWorker: typeof loadFromUrl = (source, options = {}) =>
  loadFromUrl(
    source,
    typeof Worker === "function" ? { ...options, createWorker: options.createWorker ?? createWorker } : options,
  );
