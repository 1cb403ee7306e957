// Descriptions that use every field, each with one value changed.
const sound = () => ({
  nodes: [
    { name: "a", id: 7, mesh: 0, materials: [0], text: 0, layer: 0, attributes: { list: [1, 2], text: "x" } },
    { parent: 0, kind: "joint", translation: [0, 1, 0], rotation: [0, 0, 0, 1], meshTransform: new Array(16).fill(1) },
  ],
  meshes: [
    {
      positions: [0, 0, 0, 1, 0, 0, 0, 1, 0],
      normals: [0, 0, 1, 0, 0, 1, 0, 0, 1],
      uvs: [[0, 0, 1, 0, 0, 1]],
      uvSetNames: ["first"],
      indices: [0, 1, 2],
      parts: [{ start: 0, count: 3, slot: 0 }],
      skin: {
        joints: [1, -1],
        dualQuaternionWeights: [0, 1, 0],
        influences: { offsets: [0, 1, 3, 3], joints: [0, 0, 1], weights: [1, 1, 1] },
      },
      morphs: [
        { weight: 1, shapes: [{ fullWeight: 1, vertices: [2], positionOffsets: [0, 0, 1], normalOffsets: [1, 0, 0] }] },
      ],
    },
  ],
  materials: [{ color: [1, 0, 0], texture: 0, streamTexture: 0, shading: "unlit" }],
  textures: [{ bytes: Uint8Array.of(1), uvTransform: [1, 0, 0, 1, 0, 0] }],
  streamTextures: [{ width: 2 }],
  texts: [{ value: "A", material: 0 }],
  layers: [{ material: 0 }],
  lights: [{ node: 1, type: "point" }],
  cameras: [{ node: 0 }],
  humanoid: { hips: 1 },
  clips: [
    {
      start: 0,
      duration: 1,
      tracks: [
        { node: 1, property: "rotation", times: [0, 1], values: [0, 0, 0, 1, 0, 1, 0, 0] },
        { node: 0, property: "parent", times: [0, 1], values: [-1, 1] },
        { node: 1, property: "mesh", times: [0], values: [0] },
        { mesh: 0, morph: 0, property: "weights", times: [0, 1], values: [0, 0, 1, 1, 1, 0], interpolation: "cubic" },
        { material: 0, property: "texture", times: [0], values: [0] },
      ],
    },
  ],
});

const STRANGE = [undefined, -2, -1, 0, 1, 2, 3, 0.5, 2 ** 32, 3e38, NaN, "", "scale", true, [], [0], [[]], {}, 1n];

const placesIn = (owner) =>
  Object.keys(owner).flatMap((key) => [
    [owner, key],
    ...(typeof owner[key] === "object" && !ArrayBuffer.isView(owner[key]) ? placesIn(owner[key]) : []),
  ]);

export function* seeded(count) {
  for (let round = 0; round < count; round++) {
    const description = sound();
    const places = placesIn(description);
    const [owner, key] = places[round % places.length];
    owner[key] = STRANGE[(Math.imul(round + 1, 0x9e3779b1) >>> 8) % STRANGE.length];
    yield description;
  }
}
