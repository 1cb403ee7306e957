// Turns weights listed by joint into influences listed by vertex.
#include "scene/space.h"
#include "scene/state.h"

typedef struct {
  float weight;
  uint32_t joint;
} influence;

typedef struct {
  uint32_t *offsets;  // Point p owns items[offsets[p]] up to items[offsets[p + 1]].
  influence *items;
  float *sums;
} point_influences;

static bool is_heavier(influence a, influence b) {
  return a.weight > b.weight || (a.weight == b.weight && a.joint < b.joint);
}

// A Shell sort, which for the usual handful is an insertion sort, and is not quadratic for thousands.
static void sort_heaviest_first(influence *items, uint32_t count) {
  uint32_t gap = 1;
  while (gap < count / 9) gap = gap * 3 + 1;
  for (; gap > 0; gap /= 3) {
    for (uint32_t i = gap; i < count; i++) {
      influence item = items[i];
      uint32_t j = i;
      for (; j >= gap && is_heavier(item, items[j - gap]); j -= gap) items[j] = items[j - gap];
      items[j] = item;
    }
  }
}

RR_NODISCARD static bool gather(rr_arena *arena, const rr_skin *skin, uint32_t point_count, point_influences *points) {
  uint64_t total = 0;
  for (uint32_t j = 0; j < skin->joint_count; j++) total += skin->joints[j].weight_count;
  uint32_t *offsets = points->offsets = RR_NEW(arena, uint32_t, (uint64_t)point_count + 2);
  points->items = RR_TAKE(arena, influence, total);
  points->sums = RR_NEW(arena, float, point_count);
  RR_TRY(offsets && points->items && points->sums);
  // Counted two places on, so that filling leaves each offset one place on, at its point's end.
  for (uint32_t j = 0; j < skin->joint_count; j++) {
    const rr_joint *joint = &skin->joints[j];
    for (uint32_t i = 0; i < joint->weight_count; i++) offsets[joint->points[i] + 2]++;
  }
  for (uint32_t p = 0; p < point_count; p++) offsets[p + 2] += offsets[p + 1];
  for (uint32_t j = 0; j < skin->joint_count; j++) {
    const rr_joint *joint = &skin->joints[j];
    for (uint32_t i = 0; i < joint->weight_count; i++) {
      points->items[offsets[joint->points[i] + 1]++] = (influence){joint->weights[i], j};
      points->sums[joint->points[i]] += joint->weights[i];
    }
  }
  for (uint32_t p = 0; p < point_count; p++)
    sort_heaviest_first(points->items + offsets[p], offsets[p + 1] - offsets[p]);
  return true;
}

static uint32_t point_of(const rr_mesh *mesh, uint32_t vertex) {
  return mesh->source_vertices ? mesh->source_vertices[vertex] : vertex;
}

static bool is_weighted(float sum) { return sum > 0 && isfinite(sum); }

RR_NODISCARD static bool add_joint(rr_builder *builder, const rr_joint *joint, rr_mesh_info *info) {
  int32_t *node = RR_PUSH(&builder->arena, &builder->state->joint_nodes);
  rr_matrix *inverse_bind = RR_PUSH(&builder->arena, &builder->state->inverse_binds);
  RR_TRY(node && inverse_bind);
  *node = joint->node;
  rr_affine_store(inverse_bind->numbers, rr_space_matrix(&builder->space, joint->inverse_bind));
  info->joints.count++;
  return true;
}

RR_NODISCARD static bool write_shares(rr_builder *builder, const rr_mesh *mesh, const point_influences *points) {
  float *shares = NULL;
  if (mesh->skin->dual_quaternion_shares) RR_TRY(shares = RR_TAKE(&builder->step, float, mesh->vertex_count));
  bool any = false;
  for (uint32_t v = 0; shares && v < mesh->vertex_count; v++) {
    uint32_t point = point_of(mesh, v);
    float share = mesh->skin->dual_quaternion_shares[point];
    shares[v] = share > 0 && is_weighted(points->sums[point]) ? RR_MIN(share, 1) : 0;
    any |= shares[v] > 0;
  }
  rr_out_array(&builder->state->output, "dualQuaternionWeights", RR_OUT_F32, any ? shares : NULL, mesh->vertex_count);
  return true;
}

bool rr_finish_skin(rr_builder *builder, const rr_mesh *mesh, rr_mesh_info *info) {
  const rr_skin *skin = mesh->skin;
  rr_arena *arena = &builder->step;
  point_influences points;
  RR_TRY(gather(arena, skin, mesh->point_count, &points));

  uint64_t total = 0;
  uint32_t most = 0, rescaled = 0, unweighted = 0;
  for (uint32_t v = 0; v < mesh->vertex_count; v++) {
    uint32_t point = point_of(mesh, v);
    bool weighted = is_weighted(points.sums[point]);
    uint32_t count = weighted ? points.offsets[point + 1] - points.offsets[point] : 1;
    total += count;
    most = RR_MAX(most, count);
    rescaled += weighted && fabsf(points.sums[point] - 1) > 0.001F;
    unweighted += !weighted;
  }
  RR_TRY(rr_limits_check(&builder->limits, RR_LIMIT_INFLATED_BYTES, total * 6));
  uint32_t *offsets = RR_TAKE(arena, uint32_t, (uint64_t)mesh->vertex_count + 1);
  uint16_t *joints = RR_TAKE(arena, uint16_t, total);
  float *weights = RR_TAKE(arena, float, total);
  RR_TRY(offsets && joints && weights);
  uint32_t next = 0;
  for (uint32_t v = 0; v < mesh->vertex_count; v++) {
    uint32_t point = point_of(mesh, v);
    float sum = points.sums[point];
    offsets[v] = next;
    if (!is_weighted(sum)) {
      joints[next] = (uint16_t)skin->joint_count;
      weights[next++] = 1;
      continue;
    }
    for (uint32_t i = points.offsets[point], end = points.offsets[point + 1]; i < end; i++, next++) {
      joints[next] = (uint16_t)points.items[i].joint;
      weights[next] = points.items[i].weight / sum;
    }
  }
  offsets[mesh->vertex_count] = next;

  info->joints.offset = builder->state->joint_nodes.count;
  for (uint32_t j = 0; j < skin->joint_count; j++) RR_TRY(add_joint(builder, &skin->joints[j], info));
  if (unweighted > 0 || skin->joint_count == 0) RR_TRY(add_joint(builder, &skin->unweighted, info));

  rr_output *out = &builder->state->output;
  rr_out_object(out, "skin");
  rr_out_number(out, "firstJoint", info->joints.offset);
  rr_out_number(out, "jointCount", info->joints.count);
  rr_out_number(out, "maxInfluences", most);
  rr_out_number(out, "rescaled", rescaled);
  rr_out_object(out, "influences");
  rr_out_array(out, "offsets", RR_OUT_U32, offsets, (size_t)mesh->vertex_count + 1);
  rr_out_array(out, "joints", RR_OUT_U16, joints, next);
  rr_out_array(out, "weights", RR_OUT_F32, weights, next);
  rr_out_end(out);
  RR_TRY(write_shares(builder, mesh, &points));
  rr_out_end(out);
  return true;
}
