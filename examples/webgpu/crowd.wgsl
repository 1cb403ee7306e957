struct Frame {
  aspect: f32,
  columns: f32,
  joint_count: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// crowd.skinMatrices, exactly as rigreel wrote them.
@group(0) @binding(1) var<storage, read> skin_matrices: array<mat4x4f>;

const SPACING = 1.3;
const SKY = vec3f(0.87, 0.9, 0.93);

struct Fragment {
  @builtin(position) clip: vec4f,
  @location(0) normal: vec3f,
  @location(1) color: vec3f,
  @location(2) distance: f32,
}

@vertex
fn vertex(
  @builtin(instance_index) instance: u32,
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) joints: vec4u,
  @location(3) weights: vec4f,
  @location(4) color: vec3f,
) -> Fragment {
  let first = instance * u32(frame.joint_count);
  var skin = mat4x4f();
  for (var i = 0; i < 4; i++) {
    skin += skin_matrices[first + joints[i]] * weights[i];
  }

  // Rows run away from the camera, each shifted by half a place.
  let row = f32(instance / u32(frame.columns));
  let column = f32(instance % u32(frame.columns)) - frame.columns / 2 + fract(row / 2) + 0.25;
  let world = (skin * vec4f(position, 1)).xyz + vec3f(column, 0, -row) * SPACING;

  // The camera stands in front of the first row and looks down on it.
  let offset = world - vec3f(0, 4.5, 6.5);
  let view = vec3f(offset.x, dot(offset.yz, vec2f(0.94, -0.34)), dot(offset.yz, vec2f(-0.34, -0.94)));
  let clip = vec4f(2.4 * view.x / frame.aspect, 2.4 * view.y, view.z - 0.1, view.z);
  return Fragment(clip, (skin * vec4f(normal, 0)).xyz, color, view.z);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
  let light = 0.4 + 0.7 * max(0, dot(normalize(in.normal), normalize(vec3f(0.5, 1, 0.9))));
  // The colours and the canvas are both sRGB, so only the light needs encoding.
  return vec4f(mix(in.color * pow(light, 1 / 2.2), SKY, smoothstep(10, 60, in.distance)), 1);
}
