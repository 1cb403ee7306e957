// Skins: a joint for each cluster, with its weights and its inverse bind matrix.
#include "fbx/meshes/polygons.h"

// What a joint counts for among the visits that a file may cause: the bytes of its matrix.
enum { JOINT_COST = 64 };

bool rr_fbx_find_deformers(rr_fbx_reader *reader, const rr_fbx_object *mesh, rr_fbx_keyword subtype,
                           rr_fbx_object ***deformers, uint32_t *count) {
  const rr_fbx_object *owners[] = {mesh, reader->tree.version < 7000 ? mesh->first_instance : NULL};
  RR_LIST(rr_fbx_object *) found = {0};
  for (size_t i = 0; i < RR_COUNT_OF(owners) && owners[i]; i++) {
    RR_TRY(rr_fbx_visit(&reader->tree, owners[i]->size));
    RR_FBX_EACH_SOURCE(connection, owners[i]->sources, RR_FBX_DEFORMER, subtype) {
      rr_fbx_object **entry = RR_PUSH(&reader->scratch, &found);
      RR_TRY(entry && rr_fbx_visit(&reader->tree, connection->source->size));
      *entry = connection->source;
    }
    if (found.count > 0) break;
  }
  *deformers = found.items;
  *count = found.count;
  return true;
}

// `exists` is false when the record is absent or too short.
RR_NODISCARD static bool read_matrix(rr_fbx_reader *reader, const rr_fbx_record *record, rr_affine *matrix,
                                     bool *exists) {
  uint32_t count = 0;
  const double *m = rr_fbx_read_array(&reader->tree, &reader->scratch, record, 'd', &count);
  RR_TRY(m);
  *exists = count >= 16;
  if (*exists)
    *matrix = (rr_affine){{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
  return true;
}

// The sum of the lengths of its columns, narrowed as the scene will narrow the matrix.
static float magnitude(rr_affine m) {
  return (float)(rr_length(m.x) + rr_length(m.y) + rr_length(m.z) + rr_length(m.origin));
}

RR_NODISCARD static bool index_bind_poses(rr_fbx_reader *reader) {
  RR_TRY(reader->bind_poses = RR_NEW(reader->arena, const rr_fbx_record *, reader->builder->nodes.count));
  RR_FBX_EACH_OBJECT(pose, &reader->graph, RR_FBX_POSE) {
    RR_FBX_EACH_CHILD(entry, pose->record) {
      if (pose->subtype != RR_FBX_BIND_POSE || entry->name != RR_FBX_POSE_NODE) continue;
      rr_fbx_cursor cursor = rr_fbx_values(&reader->tree, rr_fbx_child(entry, RR_FBX_NODE));
      const rr_fbx_object *node = rr_fbx_next_object(&reader->graph, &cursor);
      if (!node || node->kind != RR_FBX_MODEL || reader->bind_poses[node->index]) continue;
      reader->bind_poses[node->index] = rr_fbx_child(entry, RR_FBX_MATRIX);
    }
  }
  return true;
}

RR_NODISCARD static bool find_bind_pose(rr_fbx_reader *reader, const rr_fbx_polygons *polygons,
                                        const rr_fbx_object *bone, rr_affine *world) {
  bool exists = false;
  if (!reader->bind_poses) RR_TRY(index_bind_poses(reader));
  RR_TRY(read_matrix(reader, reader->bind_poses[bone->index], world, &exists));
  if (exists) return true;
  rr_warn(reader->builder, RR_WARNING_FBX_BIND_POSE_MISSING,
          "the file does not say where \"%.*s\" was when \"%.*s\" was bound to it, so its rest pose is assumed",
          RR_SHOW(bone->name), RR_SHOW(polygons->name));
  return rr_fbx_rest_world(reader, bone->index, world);
}

// From the mesh node's space to the bone's, at bind time. `Transform` holds just that, when it is there.
RR_NODISCARD static bool read_binding(rr_fbx_reader *reader, const rr_fbx_polygons *polygons,
                                      const rr_fbx_record *cluster, const rr_fbx_object *bone, rr_affine *binding) {
  const rr_fbx_record *link_record = rr_fbx_child(cluster, RR_FBX_TRANSFORM_LINK);
  rr_affine bone_world = RR_AFFINE_IDENTITY, mesh_world, inverse;
  bool exists = false, is_regular = true;
  if (link_record) RR_TRY(read_matrix(reader, rr_fbx_child(cluster, RR_FBX_TRANSFORM), binding, &exists));
  if (exists && magnitude(*binding) != 0) is_regular = rr_affine_invert(*binding, &inverse);
  if (!exists || magnitude(*binding) == 0 || !isfinite(magnitude(*binding))) {
    if (exists) RR_TRY(read_matrix(reader, link_record, &bone_world, &exists));
    if (!exists) RR_TRY(find_bind_pose(reader, polygons, bone, &bone_world));
    RR_TRY(rr_fbx_rest_world(reader, polygons->object->first_instance->index, &mesh_world));
    is_regular &= rr_affine_invert(bone_world, &inverse);
    *binding = rr_affine_multiply(inverse, mesh_world);
    if (!isfinite(magnitude(*binding))) *binding = RR_AFFINE_IDENTITY;
  }
  if (!is_regular) {
    rr_warn(reader->builder, RR_WARNING_FBX_BIND_MATRIX_SINGULAR,
            "the matrix that binds \"%.*s\" to \"%.*s\" is singular or not finite", RR_SHOW(polygons->name),
            RR_SHOW(bone->name));
  }
  return true;
}

// Parallel arrays of points and numbers, less the entries whose point is out of range or whose number is not finite.
RR_NODISCARD static bool read_weights(rr_fbx_reader *reader, const rr_fbx_polygons *polygons,
                                      const rr_fbx_record *owner, rr_fbx_keyword name, rr_joint *joint) {
  rr_fbx_tree *tree = &reader->tree;
  const rr_fbx_record *index_record = rr_fbx_child(owner, RR_FBX_INDEXES), *weight_record = rr_fbx_child(owner, name);
  if (!index_record || !weight_record) return true;
  uint32_t point_count = 0, weight_count = 0, kept = 0, not_finite = 0;
  uint32_t *points = rr_fbx_read_array(tree, &reader->scratch, index_record, 'i', &point_count);
  float *weights = points ? rr_fbx_read_array(tree, &reader->scratch, weight_record, 'f', &weight_count) : NULL;
  RR_TRY(weights);
  for (uint32_t i = 0; i < RR_MIN(point_count, weight_count); i++) {
    bool is_finite = fabsf(weights[i]) < INFINITY;
    not_finite += !is_finite;
    points[kept] = points[i];
    weights[kept] = weights[i];
    kept += is_finite && points[i] < polygons->point_count;
  }
  if (not_finite > 0 || (point_count != weight_count && name == RR_FBX_WEIGHTS)) {
    rr_warn(reader->builder, RR_WARNING_FBX_VALUE_REPAIRED,
            "the skin of \"%.*s\" has weights that are not finite or do not pair up with points; they are left out",
            RR_SHOW(polygons->name));
  }
  joint->weight_count = kept;
  joint->points = points;
  joint->weights = weights;
  return true;
}

RR_NODISCARD static bool read_blend_weights(rr_fbx_reader *reader, const rr_fbx_polygons *polygons,
                                            const rr_fbx_record *record, rr_skin *skin) {
  bool is_dual = rr_text_is(rr_fbx_text(&reader->tree, rr_fbx_child(record, RR_FBX_SKINNING_TYPE)), "DualQuaternion");
  rr_joint listed = {0};
  RR_TRY(read_weights(reader, polygons, record, RR_FBX_BLEND_WEIGHTS, &listed));
  bool has_share = is_dual;
  for (uint32_t i = 0; i < listed.weight_count; i++) has_share |= listed.weights[i] > 0;
  if (!has_share) return true;
  float *shares = RR_TAKE(&reader->scratch, float, polygons->point_count);
  RR_TRY(shares);
  for (uint32_t i = 0; i < polygons->point_count; i++) shares[i] = is_dual;
  for (uint32_t i = 0; i < listed.weight_count; i++) shares[listed.points[i]] = RR_MIN(RR_MAX(listed.weights[i], 0), 1);
  skin->dual_quaternion_shares = shares;
  return true;
}

bool rr_fbx_read_skin(rr_fbx_reader *reader, const rr_fbx_polygons *polygons, rr_mesh *mesh) {
  rr_fbx_object **skins = NULL;
  uint32_t skin_count = 0;
  RR_TRY(rr_fbx_find_deformers(reader, polygons->object, RR_FBX_SKIN, &skins, &skin_count));
  if (skin_count == 0) return true;
  if (skin_count > 1) {
    rr_warn(reader->builder, RR_WARNING_FBX_SECOND_SKIN_IGNORED,
            "the mesh \"%.*s\" has %u skins; only the first is used", RR_SHOW(polygons->name), skin_count);
  }
  uint32_t most = rr_fbx_count_sources(skins[0]->sources, RR_FBX_DEFORMER, RR_FBX_CLUSTER);
  if (most > RR_MOST_JOINTS) {
    return rr_fail(reader->tree.error, RR_ERROR_LIMIT_EXCEEDED, "the skin of \"%.*s\" has more than %d joints",
                   RR_SHOW(polygons->name), RR_MOST_JOINTS);
  }
  rr_skin *skin = RR_NEW(&reader->scratch, rr_skin, 1);
  rr_joint *joints = RR_NEW(&reader->scratch, rr_joint, most);
  RR_TRY(skin && joints);
  skin->joints = joints;
  skin->unweighted.node = polygons->object->first_instance->index;
  const rr_affine *geometric = reader->builder->nodes.items[skin->unweighted.node].mesh_transform;
  rr_affine to_node = geometric ? *geometric : RR_AFFINE_IDENTITY;
  to_node.origin = rr_affine_point(to_node, reader->meshes.items[polygons->object->index].offset);
  skin->unweighted.inverse_bind = to_node;

  RR_FBX_EACH_SOURCE(connection, skins[0]->sources, RR_FBX_DEFORMER, RR_FBX_CLUSTER) {
    const rr_fbx_object *cluster = connection->source;
    RR_TRY(rr_fbx_visit(&reader->tree, JOINT_COST + cluster->size));
    const rr_fbx_connection *bone = rr_fbx_find_source(cluster->sources, RR_FBX_MODEL, RR_FBX_UNKNOWN);
    if (!bone) continue;
    rr_joint *joint = &joints[skin->joint_count++];
    joint->node = bone->source->index;
    RR_TRY(read_binding(reader, polygons, cluster->record, bone->source, &joint->inverse_bind));
    joint->inverse_bind = rr_affine_multiply(joint->inverse_bind, to_node);
    RR_TRY(read_weights(reader, polygons, cluster->record, RR_FBX_WEIGHTS, joint));
  }
  if (skin->joint_count == 0) return true;
  mesh->skin = skin;
  reader->meshes.items[polygons->object->index].is_skinned = true;
  return read_blend_weights(reader, polygons, skins[0]->record, skin);
}
