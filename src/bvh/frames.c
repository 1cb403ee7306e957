// The MOTION section: a line of numbers for each frame, which become the keys of the channels.
#include "bvh/reader.h"

// No more than the lines that hold something, nor than would fit if every number were one digit.
static uint64_t most_frames(rr_bvh_scanner scanner, uint32_t channel_count) {
  uint64_t fitting = channel_count ? ((uint64_t)(scanner.end - scanner.at) + 1) / 2 / channel_count : 0, lines = 0;
  for (; rr_bvh_skip_space(&scanner); lines++) {
    const char *at = scanner.at;
    while (at < scanner.end && !rr_bvh_is_line_end(*at)) at++;
    scanner.at = at;
  }
  return RR_MIN(lines, fitting);
}

RR_NODISCARD static bool read_frame_time(rr_bvh_reader *reader) {
  rr_bvh_scanner *scanner = &reader->scanner;
  RR_TRY(rr_bvh_expect(scanner, "Frame") && rr_bvh_expect(scanner, "Time"));
  rr_bvh_accept(scanner, ":");
  RR_TRY(rr_bvh_number(scanner, &reader->frame_seconds));
  return !rr_bvh_skip_space_in_line(scanner) || rr_bvh_unexpected(scanner, "the end of the line");
}

bool rr_bvh_begin_frames(rr_bvh_reader *reader) {
  rr_bvh_scanner *scanner = &reader->scanner;
  rr_builder *builder = reader->builder;
  RR_TRY(rr_bvh_expect(scanner, "Frames"));
  rr_bvh_accept(scanner, ":");
  RR_TRY(rr_bvh_count(scanner, &reader->declared_frame_count) && read_frame_time(reader));

  uint64_t frame_count = most_frames(*scanner, reader->channels.count);
  // No capture is faster than this, and the rate of a smaller time could overflow.
  const double least_seconds = 1e-9;
  if (reader->frame_seconds < least_seconds) {
    if (frame_count > 1) {
      return rr_fail(scanner->error, RR_ERROR_BVH_INVALID, "line %u of the BVH file: the frame time must be above 0",
                     rr_bvh_line(scanner));
    }
    reader->frame_seconds = 0;
  }

  RR_TRY(rr_limits_spend(&builder->limits, RR_LIMIT_KEYS, frame_count * reader->channels.count));
  float *quaternions = NULL;
  for (uint32_t i = 0; i < reader->channels.count; i++) {
    rr_bvh_channel *channel = &reader->channels.items[i];
    if (channel->is_first_rotation) quaternions = RR_TAKE(&builder->arena, float, frame_count * 4);
    channel->keys = channel->quantity == RR_BVH_ROTATION ? quaternions : RR_TAKE(&builder->arena, float, frame_count);
    RR_TRY(channel->keys);
  }
  return (reader->row = RR_TAKE(&builder->arena, double, reader->channels.count));
}

RR_NODISCARD static bool read_row(rr_bvh_reader *reader) {
  rr_bvh_scanner *scanner = &reader->scanner;
  uint32_t wanted = reader->channels.count, count = 0;
  for (double surplus = 0; rr_bvh_skip_space_in_line(scanner); count++) {
    RR_TRY(rr_bvh_number(scanner, count < wanted ? &reader->row[count] : &surplus));
  }
  if (count == wanted) return true;
  uint32_t line = rr_bvh_line(scanner);
  if (count < wanted && !rr_bvh_skip_space(scanner)) {
    return rr_fail(scanner->error, RR_ERROR_TRUNCATED,
                   "the BVH file is cut short: it ends at line %u, after %u of a frame's %u numbers", line, count,
                   wanted);
  }
  return rr_fail(scanner->error, RR_ERROR_BVH_INVALID,
                 "line %u of the BVH file has %u numbers, but the hierarchy has %u channels", line, count, wanted);
}

static rr_quat turn_about(uint8_t axis, double degrees) {
  double half = degrees * (RR_RADIANS_PER_DEGREE / 2), vector[3] = {0, 0, 0};
  vector[axis] = sin(half);
  return (rr_quat){vector[0], vector[1], vector[2], cos(half)};
}

// Rotations multiply in the order of their channels, so the last one listed acts first.
static void store_row(rr_bvh_reader *reader) {
  size_t frame = reader->frame_count++;
  rr_quat rotation = RR_QUAT_IDENTITY;
  for (uint32_t i = 0; i < reader->channels.count; i++) {
    const rr_bvh_channel *channel = &reader->channels.items[i];
    if (channel->quantity != RR_BVH_ROTATION) {
      channel->keys[frame] = (float)reader->row[i];
      continue;
    }
    rr_quat turn = turn_about(channel->axis, reader->row[i]);
    rotation = channel->is_first_rotation ? turn : rr_quat_multiply(rotation, turn);
    rr_quat_store(channel->keys + frame * 4, rotation);
  }
}

bool rr_bvh_read_frames(rr_bvh_reader *reader, size_t byte_count) {
  rr_bvh_scanner *scanner = &reader->scanner;
  for (const char *start = scanner->at; rr_bvh_skip_space(scanner) && (size_t)(scanner->at - start) < byte_count;) {
    RR_TRY(read_row(reader));
    store_row(reader);
  }
  return true;
}
