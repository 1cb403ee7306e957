import type { Object3D } from "three";

type HookName = "onBeforeRender" | "onAfterRender" | "onBeforeShadow" | "onAfterShadow";
type Hook = (...parameters: unknown[]) => void;

/**
 * Runs `ours` after the object's hook, also once that is replaced. Hosts assign these hooks, and so does Three.js's
 * OutlineEffect, and a mesh would then be drawn without its vertex table.
 */
export function keepHook<Name extends HookName>(object: Object3D, name: Name, ours: Object3D[Name]): void {
  const joined = new WeakSet<Hook>();
  let hook: Hook;
  const set = (theirs: Hook) => {
    // One that was read from here is being put back.
    hook = joined.has(theirs)
      ? theirs
      : (...parameters) => {
          theirs.apply(object, parameters);
          (ours as Hook)(...parameters);
        };
    joined.add(hook);
  };
  set(object[name] as Hook);
  Object.defineProperty(object, name, { get: () => hook, set, configurable: true });
}
