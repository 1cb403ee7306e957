// The HIERARCHY section: a node for each ROOT, JOINT and End Site, and the list of channels.
#include "archive/encoding.h"
#include "bvh/reader.h"

static const char *const channel_names[3][3] = {
    [RR_BVH_POSITION] = {"Xposition", "Yposition", "Zposition"},
    [RR_BVH_ROTATION] = {"Xrotation", "Yrotation", "Zrotation"},
    [RR_BVH_SCALE] = {"Xscale", "Yscale", "Zscale"},
};

const char *rr_bvh_channel_name(const rr_bvh_channel *channel) {
  return channel_names[channel->quantity][channel->axis];
}

RR_NODISCARD static bool read_channel(rr_bvh_scanner *scanner, rr_bvh_channel *channel) {
  for (channel->quantity = 0; channel->quantity < RR_COUNT_OF(channel_names); channel->quantity++) {
    for (channel->axis = 0; channel->axis < 3; channel->axis++) {
      if (rr_bvh_accept(scanner, rr_bvh_channel_name(channel))) return true;
    }
  }
  return rr_bvh_unexpected(scanner, "a channel such as Xrotation");
}

RR_NODISCARD static bool read_channels(rr_bvh_reader *reader, uint32_t node) {
  rr_bvh_scanner *scanner = &reader->scanner;
  int64_t count = 0;
  RR_TRY(rr_bvh_count(scanner, &count));
  bool seen[3][3] = {{false}}, has_rotation = false;
  for (int64_t i = 0; i < count; i++) {
    rr_bvh_channel *channel = RR_PUSH(&reader->builder->arena, &reader->channels);
    RR_TRY(channel && read_channel(scanner, channel));
    channel->node = node;
    bool is_rotation = channel->quantity == RR_BVH_ROTATION;
    channel->is_first_rotation = is_rotation && !has_rotation;
    has_rotation |= is_rotation;
    // Turning twice about one axis has a meaning, as in Z, X, Z.
    if (seen[channel->quantity][channel->axis] && !is_rotation) {
      return rr_fail(scanner->error, RR_ERROR_BVH_INVALID, "line %u of the BVH file names the channel %s twice",
                     rr_bvh_line(scanner), rr_bvh_channel_name(channel));
    }
    seen[channel->quantity][channel->axis] = true;
  }
  return true;
}

// Reads from the opening brace up to the node's children, and makes the node the `open` one.
RR_NODISCARD static bool open_node(rr_bvh_reader *reader, rr_text name, int32_t *open) {
  rr_bvh_scanner *scanner = &reader->scanner;
  rr_node *node = rr_builder_add_node(reader->builder);
  RR_TRY(node && rr_bvh_expect(scanner, "{"));
  node->name = name;
  node->kind = RR_KIND_JOINT;
  node->parent = *open;
  *open = (int32_t)reader->builder->nodes.count - 1;
  bool has_channels = rr_bvh_accept(scanner, "CHANNELS");
  RR_TRY(!has_channels || read_channels(reader, (uint32_t)*open));
  RR_TRY(rr_bvh_expect(scanner, "OFFSET"));
  for (int axis = 0; axis < 3; axis++) {
    double offset = 0;
    RR_TRY(rr_bvh_number(scanner, &offset));
    node->translation[axis] = (float)offset;
  }
  return has_channels || !rr_bvh_accept(scanner, "CHANNELS") || read_channels(reader, (uint32_t)*open);
}

RR_NODISCARD static bool open_joint(rr_bvh_reader *reader, int32_t *open) {
  rr_text name = rr_bvh_name(&reader->scanner);
  RR_TRY(rr_looks_like_utf8(name) || rr_decode_windows_1252(&reader->builder->arena, name, &name));
  return open_node(reader, name, open);
}

// An End Site has no name, so it is called after its joint.
RR_NODISCARD static bool open_end_site(rr_bvh_reader *reader, int32_t *open) {
  // Many ends of one joint, or ends within ends, must not each copy a huge name.
  enum { MOST_COPIED_BYTES = 256 };
  const rr_text suffix = RR_TEXT("_End");
  rr_text joint = reader->builder->nodes.items[*open].name;
  if (joint.size > MOST_COPIED_BYTES) joint.size = 0;
  char *name = RR_TAKE(&reader->builder->arena, char, joint.size + suffix.size);
  RR_TRY(name);
  memcpy(name, joint.data, joint.size);
  memcpy(name + joint.size, suffix.data, suffix.size);
  rr_bvh_name(&reader->scanner);
  return open_node(reader, (rr_text){name, joint.size + suffix.size}, open);
}

bool rr_bvh_read_hierarchy(rr_bvh_reader *reader) {
  rr_bvh_scanner *scanner = &reader->scanner;
  int32_t open = -1;
  RR_TRY(rr_bvh_expect(scanner, "HIERARCHY") && rr_bvh_expect(scanner, "ROOT") && open_joint(reader, &open));
  for (;;) {
    if (rr_bvh_accept(scanner, open < 0 ? "ROOT" : "JOINT")) {
      RR_TRY(open_joint(reader, &open));
    } else if (open < 0) {
      return rr_bvh_expect(scanner, "MOTION");
    } else if (rr_bvh_accept(scanner, "End")) {
      RR_TRY(open_end_site(reader, &open));
    } else if (rr_bvh_accept(scanner, "}")) {
      open = reader->builder->nodes.items[open].parent;
    } else {
      return rr_bvh_unexpected(scanner, "JOINT, End Site or }");
    }
  }
}
