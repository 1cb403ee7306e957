#include "bvh/reader.h"

#include "archive/encoding.h"

// About ten milliseconds of reading, after which the host may abort the load.
enum { STEP_BYTES = 1 << 20 };

bool rr_bvh_detect(rr_bytes input) {
  rr_units units = rr_units_of(input);
  size_t at = 0;
  while (at < units.count && rr_unit_at(&units, at) <= ' ') at++;
  for (const char *letter = "hierarchy"; *letter; letter++)
    RR_TRY((rr_unit_at(&units, at++) | 0x20) == (uint32_t)*letter);
  return rr_unit_at(&units, at) <= ' ';
}

RR_NODISCARD static bool read_header(rr_bvh_reader *reader, rr_bytes input) {
  rr_builder *builder = reader->builder;
  rr_text text;
  RR_TRY(rr_decode_text(&builder->arena, input, &text));
  reader->scanner = (rr_bvh_scanner){text.data, text.data, text.data + text.size, builder->error};
  rr_file file = {.format = "bvh",
                  .exporter = RR_TEXT(""),
                  .version = RR_TEXT(""),
                  .right = 1,
                  .up = 2,
                  .front = 3,
                  .quaternion_rotations = true,
                  .light_direction = -3,
                  .camera_direction = -3};
  RR_TRY(rr_bvh_read_hierarchy(reader) && rr_bvh_begin_frames(reader) &&
         rr_bvh_choose_unit(builder, &file.meters_per_unit));
  if (reader->frame_seconds > 0) file.frame_rate = 1 / reader->frame_seconds;
  rr_builder_describe(builder, &file);
  return true;
}

rr_bvh_reader *rr_bvh_open(rr_builder *builder, rr_bytes input) {
  rr_bvh_reader *reader = RR_NEW(&builder->arena, rr_bvh_reader, 1);
  if (!reader) return NULL;
  reader->builder = builder;
  return read_header(reader, input) ? reader : NULL;
}

bool rr_bvh_step(rr_bvh_reader *reader, rr_progress *progress) {
  const rr_bvh_scanner *scanner = &reader->scanner;
  RR_TRY(rr_bvh_read_frames(reader, STEP_BYTES));
  progress->fraction = (float)(scanner->at - scanner->start) / (float)(scanner->end - scanner->start);
  progress->done = scanner->at == scanner->end;
  return !progress->done || rr_bvh_add_clip(reader);
}

void rr_bvh_close(rr_bvh_reader *reader) { (void)reader; }
