// What the parts of the BVH reader share. All of it lies in the builder's arena.
#ifndef RR_BVH_READER_H
#define RR_BVH_READER_H

#include "bvh/bvh.h"
#include "bvh/scanner.h"

typedef enum { RR_BVH_POSITION, RR_BVH_ROTATION, RR_BVH_SCALE } rr_bvh_quantity;

// One column of the frames. A node's channels follow one another.
typedef struct {
  uint32_t node;
  uint8_t quantity, axis;
  // A number for each frame. A node's rotation channels share one array, with a quaternion for each frame.
  float *keys;
  bool is_first_rotation;
} rr_bvh_channel;

struct rr_bvh_reader {
  rr_builder *builder;
  rr_bvh_scanner scanner;
  RR_LIST(rr_bvh_channel) channels;
  int64_t declared_frame_count;
  uint32_t frame_count;  // Those read so far.
  double frame_seconds;
  double *row;  // A number for each channel.
};

const char *rr_bvh_channel_name(const rr_bvh_channel *channel);
// Adds the nodes and the channels, and stops after the word MOTION.
RR_NODISCARD bool rr_bvh_read_hierarchy(rr_bvh_reader *reader);

// Reads up to the first frame, and takes the memory for the keys.
RR_NODISCARD bool rr_bvh_begin_frames(rr_bvh_reader *reader);
// Reads whole frames for about that many bytes. After the last the scanner is at its end.
RR_NODISCARD bool rr_bvh_read_frames(rr_bvh_reader *reader, size_t byte_count);
RR_NODISCARD bool rr_bvh_add_clip(rr_bvh_reader *reader);

// Takes the host's unit, or else guesses one from the skeleton and warns.
RR_NODISCARD bool rr_bvh_choose_unit(rr_builder *builder, double *meters_per_unit);

#endif
