// Draws a crowd of skinned characters, each at its own time, with WebGPU alone. A frame is one call into rigreel,
// one upload and one draw. Add ?count=100 to the address for another size.
import { load } from "rigreel";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const readout = /** @type {HTMLOutputElement} */ (document.querySelector("output"));

// Whatever stops the example says so on the page, and no later frame is drawn or claimed.
let stopped = false;
/** @param {string} message */
function stop(message) {
  if (!stopped) readout.value = message;
  stopped = true;
}
addEventListener("error", ({ error }) => stop(error?.message));
addEventListener("unhandledrejection", ({ reason }) => stop(reason?.message));

const wanted = new URLSearchParams(location.search).get("count") ?? "1000";
const count = Number(wanted);
if (!Number.isInteger(count) || count < 1) throw new Error(`count must be a whole number from 1 up, not "${wanted}".`);

const adapter = await navigator.gpu?.requestAdapter();
if (!adapter) throw new Error("This browser has no WebGPU.");
const device = await adapter.requestDevice();
device.addEventListener("uncapturederror", ({ error }) => stop(`The GPU refused the crowd: ${error.message}`));
device.lost.then(({ message }) => stop(`The GPU was lost: ${message}`));
const context = /** @type {GPUCanvasContext} */ (canvas.getContext("webgpu"));
const format = navigator.gpu.getPreferredCanvasFormat();
context.configure({ device, format });

const scene = await load(await (await fetch("../assets/character.fbx")).arrayBuffer());
const node = scene.nodes.meshes.findIndex((mesh) => scene.meshes[mesh]?.skin !== undefined);
const mesh = scene.meshes[scene.nodes.meshes[node]];
if (!mesh.skin || !mesh.normals) throw new Error("the character needs a skin and normals");
const { joints, weights } = mesh.skin.pack(4);

// A colour for each vertex lets one draw cover all the materials.
const colors = new Float32Array(mesh.positions.length);
const materials = scene.nodes.materials(node);
for (const { start, count, slot } of mesh.parts) {
  const { color } = scene.materials[materials[slot]];
  for (const vertex of mesh.indices.subarray(start, start + count)) colors.set(color, vertex * 3);
}

// All the matrices go in one storage buffer, at 64 bytes for each joint.
const most = Math.floor(device.limits.maxStorageBufferBindingSize / (mesh.skin.joints.length * 64));
if (count > most) throw new Error(`One storage buffer holds the matrices of at most ${most} characters, not ${count}.`);

const clips = scene.clips.filter(({ name }) => ["Walk", "Wave", "Idle"].includes(name));
const crowd = scene.createCrowd({ node, count, clips });
for (let instance = 0; instance < count; instance++) crowd.clips[instance] = instance % clips.length;

/**
 * @param {Float32Array | Uint16Array | Uint32Array} array
 * @param {number} usage
 */
function upload(array, usage) {
  const buffer = device.createBuffer({ size: array.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, array);
  return buffer;
}

/** @type {[Float32Array | Uint16Array, GPUVertexFormat, number][]} The array, its format and its stride in bytes. */
const attributes = [
  [mesh.positions, "float32x3", 12],
  [mesh.normals, "float32x3", 12],
  [joints, "uint16x4", 8],
  [weights, "float32x4", 16],
  [colors, "float32x3", 12],
];
const vertexBuffers = attributes.map(([array]) => upload(array, GPUBufferUsage.VERTEX));
const indexBuffer = upload(mesh.indices, GPUBufferUsage.INDEX);
const skinBuffer = upload(crowd.skinMatrices, GPUBufferUsage.STORAGE);
const frameValues = new Float32Array([1, Math.ceil(Math.sqrt(count)), crowd.jointCount, 0]);
const frameBuffer = upload(frameValues, GPUBufferUsage.UNIFORM);

const module = device.createShaderModule({ code: await (await fetch("crowd.wgsl")).text() });
const pipeline = device.createRenderPipeline({
  layout: "auto",
  vertex: {
    module,
    buffers: attributes.map(([, format, arrayStride], shaderLocation) => ({
      arrayStride,
      attributes: [{ shaderLocation, format, offset: 0 }],
    })),
  },
  fragment: { module, targets: [{ format }] },
  primitive: { cullMode: "back" },
  depthStencil: { format: "depth32float", depthWriteEnabled: true, depthCompare: "less" },
});
const bindGroup = device.createBindGroup({
  layout: pipeline.getBindGroupLayout(0),
  entries: [frameBuffer, skinBuffer].map((buffer, binding) => ({ binding, resource: { buffer } })),
});

/** @type {GPUTexture | undefined} */
let depth;

/** Fits the canvas and the depth buffer to the page. */
function depthView() {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(
    (side) => Math.ceil(side * devicePixelRatio) || 1,
  );
  if (depth?.width !== width || depth.height !== height) {
    Object.assign(canvas, { width, height });
    depth?.destroy();
    depth = device.createTexture({
      size: [width, height],
      format: "depth32float",
      usage: GPUTextureUsage.RENDER_ATTACHMENT,
    });
    frameValues[0] = width / height;
    device.queue.writeBuffer(frameBuffer, 0, frameValues);
  }
  return depth.createView();
}

/** @param {number} milliseconds */
async function frame(milliseconds) {
  for (let instance = 0; instance < count; instance++) {
    crowd.times[instance] = (milliseconds / 1000 + instance * Math.SQRT2) % clips[crowd.clips[instance]].duration;
  }
  const start = performance.now();
  crowd.sample();
  const sampled = performance.now() - start;
  device.queue.writeBuffer(skinBuffer, 0, crowd.skinMatrices);

  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({
    depthStencilAttachment: { view: depthView(), depthClearValue: 1, depthLoadOp: "clear", depthStoreOp: "discard" },
    colorAttachments: [
      {
        view: context.getCurrentTexture().createView(),
        clearValue: [0.87, 0.9, 0.93, 1],
        loadOp: "clear",
        storeOp: "store",
      },
    ],
  });
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, bindGroup);
  for (const [slot, buffer] of vertexBuffers.entries()) pass.setVertexBuffer(slot, buffer);
  pass.setIndexBuffer(indexBuffer, "uint32");
  pass.drawIndexed(mesh.indices.length, count);
  pass.end();
  device.queue.submit([encoder.finish()]);

  // On a slow GPU, frames would otherwise pile up.
  await device.queue.onSubmittedWorkDone();
  if (stopped) return;
  readout.value = `${count} characters of ${crowd.jointCount} joints, sampled in ${sampled.toFixed(1)} ms`;
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);
