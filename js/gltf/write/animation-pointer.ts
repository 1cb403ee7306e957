import {
  type Animation,
  type AnimationSampler,
  Extension,
  type GLTF,
  type Property,
  type WriterContext,
} from "@gltf-transform/core";
import type { KHRLightsPunctual, Light } from "@gltf-transform/extensions";

const NAME = "KHR_animation_pointer";

interface PointerChannel {
  readonly animation: Animation;
  readonly sampler: AnimationSampler;
  readonly target: Property;
  /** Below the target's own pointer, such as "emissiveFactor". */
  readonly path: string;
}

/** The writer leaves out a value that is its default, and so may the objects on the way to it. */
function makeWay(json: object, pointer: string): void {
  let at = json as Record<string, unknown>;
  for (const step of pointer.split("/").slice(1, -1)) {
    at[step] ??= {};
    at = at[step] as Record<string, unknown>;
  }
}

/**
 * Writes KHR_animation_pointer, which glTF-Transform lacks. Register it with your own IO to keep the animated materials,
 * lights and cameras of a document from toDocument(). Without it the document is written without them.
 */
export class KHRAnimationPointer extends Extension {
  static override readonly EXTENSION_NAME = NAME;
  override readonly extensionName = NAME;
  // They are no AnimationChannels, which a writer without this extension would turn into invalid ones.
  readonly #channels: PointerChannel[] = [];

  /** @internal */
  addChannel(channel: PointerChannel): void {
    this.#channels.push(channel);
  }

  /** Reading drops the pointers, as it does without this class. */
  read(): this {
    return this;
  }

  write(context: WriterContext): this {
    const { json } = context.jsonDoc;
    const pointers = new Map<Property, string>();
    for (const [node, index] of context.nodeIndexMap) pointers.set(node, `/nodes/${index}`);
    for (const [material, index] of context.materialIndexMap) pointers.set(material, `/materials/${index}`);
    for (const [camera, index] of context.cameraIndexMap) pointers.set(camera, `/cameras/${index}`);
    for (const [index, light] of this.#lights().entries()) {
      pointers.set(light, `/extensions/KHR_lights_punctual/lights/${index}`);
    }
    const samplers = new Map<AnimationSampler, number>();
    for (const animation of context.animationIndexMap.keys()) {
      for (const [index, sampler] of animation.listSamplers().entries()) samplers.set(sampler, index);
    }
    for (const { animation, sampler, target, path } of this.#channels) {
      const written = json.animations?.[context.animationIndexMap.get(animation) ?? -1];
      const index = samplers.get(sampler);
      // A host's pipeline may have removed any of the three.
      if (!written || index === undefined || !pointers.has(target)) continue;
      const pointer = `${pointers.get(target)}/${path}`;
      if (pointer.startsWith("/materials")) makeWay(json, pointer);
      const channelTarget = { path: "pointer", extensions: { [NAME]: { pointer } } };
      written.channels.push({ sampler: index, target: channelTarget as unknown as GLTF.IAnimationChannelTarget });
    }
    return this;
  }

  #lights(): Light[] {
    const used = this.document.getRoot().listExtensionsUsed();
    const lights = used.find(({ extensionName }) => extensionName === "KHR_lights_punctual") as KHRLightsPunctual;
    return (lights?.listProperties() ?? []) as Light[];
  }
}
