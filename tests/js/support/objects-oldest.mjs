// With `node --import` of this file, "three" is the oldest supported version.
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

// Node runs the hook in a thread of its own.
if (isMainThread) register(import.meta.url);

export const resolve = (specifier, context, next) => next(specifier.replace(/^three(?=\/|$)/, "three-oldest"), context);
