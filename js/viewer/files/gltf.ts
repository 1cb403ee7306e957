// A module of its own, so that a host's bundle fetches the glTF reader only when it is needed, and never the writer.
export { loadGltf } from "rigreel/gltf";
