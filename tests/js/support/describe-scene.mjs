// A loaded scene's own arrays as a description, with one clip that has a key at each of `times`.
const PROPERTIES = [
  ["translation", "translations", 3],
  ["rotation", "rotations", 4],
  ["scale", "scales", 3],
  ["visible", "visible", 1],
  ["deleted", "deleted", 1],
  ["parent", "parents", 1],
  ["mesh", "meshes", 1],
];

const itemOf = (array, index, width) => [...array.subarray(index * width, (index + 1) * width)];

export function describeScene(scene, clip, times) {
  const { nodes, materials, textures, streamTextures, texts, layers, views, conventions, properties, file } = scene;
  const rest = scene.createPose();
  const poses = times.map((time) => scene.createPose().sample(clip, time));
  const tracks = nodes.names.flatMap((_, node) =>
    PROPERTIES.map(([property, array, width]) => ({
      node,
      property,
      times,
      values: poses.flatMap((pose) => itemOf(pose[array], node, width)),
    })),
  );
  const meshes = scene.meshes.map((mesh, index) => {
    const node = nodes.meshes.indexOf(index);
    if (node < 0 || mesh.morphs.length === 0) return mesh;
    tracks.push({
      mesh: index,
      property: "weights",
      times,
      values: poses.flatMap((pose) => [...pose.morphWeights(node)]),
    });
    return { ...mesh, morphs: mesh.morphs.map((morph, i) => ({ ...morph, weight: rest.morphWeights(node)[i] })) };
  });
  return {
    ...{ meshes, materials, textures, streamTextures, texts, layers, views, conventions, properties, file },
    nodes: nodes.names.map((name, node) => ({
      name,
      id: nodes.ids[node],
      parent: nodes.parents[node],
      kind: nodes.kinds[node],
      translation: itemOf(rest.translations, node, 3),
      rotation: itemOf(rest.rotations, node, 4),
      scale: itemOf(rest.scales, node, 3),
      inheritMode: nodes.inheritModes[node],
      mesh: nodes.meshes[node],
      meshTransform: nodes.meshTransform(node),
      materials: nodes.materials(node),
      text: nodes.texts[node],
      layer: rest.layers[node],
      attributes: nodes.attributes(node),
    })),
    lights: rest.lights(),
    cameras: rest.cameras(),
    environment: rest.environment(),
    clips: times.length > 0 ? [{ tracks }] : [],
  };
}
