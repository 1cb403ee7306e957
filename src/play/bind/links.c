#include "play/bind/links.h"

enum { DRIVES_TRANSFORM = RR_DRIVES_TRANSLATION | RR_DRIVES_ROTATION | RR_DRIVES_SCALE };

// Bones agree when the mean cosine between their directions is above this.
static const double agreement = 0.995;

typedef struct {
  rr_rig target, source;
  rr_link *links;
  rr_affine to_target;  // The source's world space in the target's.
  rr_quat axes;         // The target file's axes in coefficients of the source file's.
} pairing;

// What a matched node's frame is in its source's frame.
typedef struct {
  bool from_rest;  // Each joint is oriented in its own way, and both rest poses are the same pose.
  rr_quat rotation;
  double scale;
} joint_change;

static int32_t parent_of(rr_rig rig, int32_t node) { return RR_AT(rig.pose, int32_t, rig.scene->pose.parents)[node]; }
static rr_affine world_of(rr_rig rig, int32_t node) { return rr_affine_load(rr_world(rig.scene, rig.pose, node)); }
static rr_affine source_world(const pairing *p, int32_t node) {
  return rr_affine_multiply(p->to_target, world_of(p->source, node));
}
static double size_of(rr_vec3 scale) { return (fabs(scale.x) + fabs(scale.y) + fabs(scale.z)) / 3; }

static rr_transform parts_of(rr_affine matrix) {
  rr_transform parts;
  rr_affine_decompose(matrix, &parts.translation, &parts.rotation, &parts.scale);
  return parts;
}

static bool parents_match(const pairing *p, int32_t node) {
  int32_t parent = parent_of(p->target, node), source = p->links[node].source;
  return source >= 0 && parent >= 0 && p->links[parent].source >= 0 &&
         p->links[parent].source == parent_of(p->source, source);
}

static double cosine(rr_vec3 a, rr_vec3 b) { return rr_dot(a, b) / (rr_length(a) * rr_length(b)); }

// How well the bones of the two rest poses agree. A bone keeps its local direction and length in any pose.
typedef struct {
  double count, same_axes, other_axes, in_world, log_length_ratio;
} evidence;

static evidence compare_bones(const pairing *p) {
  evidence found = {0};
  for (int32_t node = 0; node < (int32_t)p->target.scene->node_count; node++) {
    if (!parents_match(p, node) || p->links[node].anchor < 0) continue;
    int32_t source = p->links[node].source;
    rr_vec3 own = rr_get_transform(rr_local_pose(p->target.scene, p->target.pose), (uint32_t)node).translation;
    rr_vec3 theirs = rr_get_transform(rr_local_pose(p->source.scene, p->source.pose), (uint32_t)source).translation;
    double in_world = cosine(rr_affine_direction(world_of(p->target, parent_of(p->target, node)), own),
                             rr_affine_direction(source_world(p, parent_of(p->source, source)), theirs));
    if (!isfinite(in_world) || rr_length(own) < 1e-7 || rr_length(theirs) < 1e-7) continue;
    found.count++;
    found.same_axes += cosine(own, theirs);
    found.other_axes += cosine(rr_quat_rotate(p->axes, own), theirs);
    found.in_world += in_world;
    found.log_length_ratio += rr_log(rr_length(theirs) / rr_length(own));
  }
  return found;
}

static joint_change infer_change(const pairing *p, int32_t top) {
  rr_transform own = parts_of(world_of(p->target, top)), theirs = parts_of(source_world(p, p->links[top].source));
  evidence found = compare_bones(p);
  // An exporter that changes axes turns either the top node alone or every joint.
  double same = fabs(rr_quat_dot(theirs.rotation, own.rotation));
  double other = fabs(rr_quat_dot(rr_quat_multiply(theirs.rotation, p->axes), own.rotation));
  bool turned = 4 * found.other_axes + other > 4 * found.same_axes + same + 1e-6;
  joint_change change = {.rotation = turned ? p->axes : RR_QUAT_IDENTITY};
  change.from_rest = (turned ? found.other_axes : found.same_axes) < agreement * found.count &&
                     found.in_world > agreement * found.count;

  // An exporter that changes units scales either every length or the top node alone.
  double plain = 1 / size_of(parts_of(p->to_target).scale), scaled = size_of(own.scale) / size_of(theirs.scale);
  double log_plain = rr_log(plain), log_scaled = rr_log(scaled), measured = found.log_length_ratio / found.count;
  bool is_scaled = fabs(log_scaled - log_plain) > 0.69 && isfinite(log_scaled);
  if (found.count > 0) is_scaled &= fabs(measured - log_scaled) < fabs(measured - log_plain);
  change.scale = is_scaled ? scaled : plain;
  return change;
}

static rr_quat change_at(const pairing *p, const joint_change *change, int32_t node) {
  if (!change->from_rest) return change->rotation;
  rr_quat theirs = parts_of(source_world(p, p->links[node].source)).rotation;
  return rr_quat_multiply(rr_quat_conjugate(theirs), parts_of(world_of(p->target, node)).rotation);
}

// The source parent's frame in the target parent's, as the rest poses have it. The anchor's two frames are known to
// coincide.
static rr_transform bridge(const pairing *p, int32_t node, int32_t anchor) {
  rr_affine frame = source_world(p, parent_of(p->source, p->links[node].source)), inverse;
  if (anchor >= 0) {
    const rr_link *link = &p->links[anchor];
    rr_affine after =
        rr_affine_compose((rr_vec3){0, 0, 0}, link->after, rr_scale((rr_vec3){1, 1, 1}, link->after_scale));
    rr_affine_invert(rr_affine_multiply(source_world(p, link->source), after), &inverse);
    frame = rr_affine_multiply(rr_affine_multiply(world_of(p->target, anchor), inverse), frame);
  }
  rr_affine_invert(world_of(p->target, parent_of(p->target, node)), &inverse);
  return parts_of(rr_affine_multiply(inverse, frame));
}

rr_transform rr_carry(const rr_link *link, const rr_transform *local) {
  const rr_transform *before = &link->before;
  rr_affine axes = rr_affine_compose((rr_vec3){0, 0, 0}, link->after, (rr_vec3){1, 1, 1});
  rr_vec3 scale = {rr_dot(rr_multiply(axes.x, axes.x), local->scale), rr_dot(rr_multiply(axes.y, axes.y), local->scale),
                   rr_dot(rr_multiply(axes.z, axes.z), local->scale)};
  return (rr_transform){
      rr_add(before->translation, rr_quat_rotate(before->rotation, rr_multiply(before->scale, local->translation))),
      rr_quat_multiply(before->rotation, rr_quat_multiply(local->rotation, link->after)),
      rr_scale(scale, link->after_scale * size_of(before->scale))};
}

// How near the link brings the source's rest transform to the target's; greater is nearer.
static double rest_likeness(const pairing *p, int32_t node, const rr_link *link) {
  rr_transform theirs = rr_get_transform(rr_local_pose(p->source.scene, p->source.pose), (uint32_t)link->source);
  rr_transform own = rr_get_transform(rr_local_pose(p->target.scene, p->target.pose), (uint32_t)node),
               carried = rr_carry(link, &theirs);
  return fabs(rr_quat_dot(carried.rotation, own.rotation)) - fabs(rr_log(size_of(carried.scale) / size_of(own.scale)));
}

static void link_node(const pairing *p, const joint_change *change, int32_t node, int32_t anchor) {
  rr_link *link = &p->links[node], bridged;
  link->after = change_at(p, change, node);
  link->after_scale = change->scale;
  bridged = *link;
  bridged.before = bridge(p, node, anchor);
  if (parents_match(p, node)) {
    rr_quat undo = rr_quat_conjugate(change_at(p, change, parent_of(p->target, node)));
    link->before = (rr_transform){{0, 0, 0}, undo, rr_scale((rr_vec3){1, 1, 1}, 1 / change->scale)};
    // A parent that the clip leaves alone may be where the host wants the figure, or may hold an exporter's conversion.
    if (anchor >= 0 || !(rest_likeness(p, node, &bridged) > rest_likeness(p, node, link) + 0.01)) return;
  }
  *link = bridged;
}

void rr_link_rigs(rr_rig target, rr_rig source, uint32_t clip, const int32_t *sources, uint8_t *drives_scratch,
                  rr_link *links) {
  rr_range driven = RR_ITEMS(source.scene, rr_play_clip, source.scene->clips)[clip].driven;
  memset(drives_scratch, 0, source.scene->node_count);
  for (uint32_t i = 0; i < driven.count; i++) {
    rr_driven item = RR_ITEMS(source.scene, rr_driven, driven)[i];
    if (item.what != RR_DRIVES_MORPH) drives_scratch[item.index] |= (uint8_t)item.what;
  }
  int32_t count = (int32_t)target.scene->node_count, top = -1;
  for (int32_t node = 0; node < count; node++) {
    int32_t parent = parent_of(target, node);
    rr_link *link = &links[node];
    *link = (rr_link){
        .source = sources[node], .drives = sources[node] < 0 ? 0 : drives_scratch[sources[node]], .anchor = -1};
    if (parent >= 0) link->anchor = links[parent].drives & DRIVES_TRANSFORM ? parent : links[parent].anchor;
    if (top < 0 && (link->drives & DRIVES_TRANSFORM)) top = node;
  }
  if (top < 0) return;

  pairing p = {.target = target, .source = source, .links = links};
  rr_affine_invert(target.scene->to_gltf, &p.to_target);
  p.to_target = rr_affine_multiply(p.to_target, source.scene->to_gltf);
  p.axes = rr_quat_multiply(rr_quat_conjugate(source.scene->file_axes), target.scene->file_axes);
  joint_change change = infer_change(&p, top);
  for (int32_t node = top; node < count; node++) {
    if (links[node].drives & DRIVES_TRANSFORM) link_node(&p, &change, node, links[node].anchor);
  }
}
