// Tells the host of the clips: their spans, whether those can be believed, and which to play first.
#include "base/format.h"
#include "scene/describe/describe.h"

// Animators leave a few keys outside a take, so those count only when they are most of the motion, and over a second.
static bool cuts_off_keys(double played, double keyed) { return keyed > played * 2 && keyed > played + 1; }

// A short motion on a program's default timeline of 5 or 10 seconds is ordinary, and loses nothing.
static bool mostly_idles(double played, double declared) { return declared > played * 10 && declared > played + 10; }

typedef struct {
  char text[16];
} seconds_text;

static seconds_text in_words(double seconds) {
  seconds_text words;
  int32_t hundredths = rr_truncate(fabs(seconds) * 100 + 0.5);
  rr_format(words.text, sizeof words.text, "%s%d.%02d", seconds < 0 ? "-" : "", hundredths / 100, hundredths % 100);
  return words;
}

static void check_span(rr_builder *builder, const rr_clip *clip, double first_key, double last_key) {
  double end = clip->start + clip->duration;
  double played = RR_MIN(end, last_key) - RR_MAX(clip->start, first_key);
  if (played >= 0 && !cuts_off_keys(played, last_key - first_key) && !mostly_idles(played, clip->duration)) return;
  rr_warn(builder, RR_WARNING_CLIP_SPAN_MISMATCH,
          "the clip \"%.*s\" is declared from %s to %s s, but its keys run from %s to %s s; span \"keys\" plays those",
          RR_SHOW(clip->name), in_words(clip->start).text, in_words(end).text, in_words(first_key).text,
          in_words(last_key).text);
}

static void write_clip(rr_output *out, const rr_clip *clip, const double key_range[2]) {
  rr_out_object(out, NULL);
  rr_out_text(out, "name", clip->name);
  if (clip->id != 0) rr_out_bigint(out, "id", clip->id);
  rr_out_number(out, "start", clip->start);
  rr_out_number(out, "duration", clip->duration);
  rr_out_list(out, "keyRange");
  for (int end = 0; end < 2; end++) rr_out_number(out, NULL, key_range[end] - clip->start);
  rr_out_end(out);
  rr_out_end(out);
}

bool rr_describe_clips(const rr_compiler *compiler) {
  rr_builder *builder = compiler->builder;
  rr_output *out = &builder->state->output;
  bool *moves = RR_NEW(compiler->arena, bool, builder->clips.count);
  RR_TRY(moves);
  bool environment_varies = false, is_recording = false;
  for (uint32_t i = 0; i < builder->listings.count; i++) {
    const rr_listing *listing = &builder->listings.items[i];
    const rr_curve *curve = &builder->curves.items[listing->curve];
    if (curve->value_kind == RR_VALUES_NONE || curve->key_count == 0) continue;
    moves[listing->clip] |= !compiler->constant[listing->curve];
    environment_varies |= listing->target_kind == RR_TARGET_SCENE;
  }

  int64_t first_moving = -1;
  rr_out_list(out, "clips");
  for (uint32_t i = 0; i < builder->clips.count; i++) {
    const rr_clip *clip = &builder->clips.items[i];
    const double *key_range = compiler->key_ranges[i];
    write_clip(out, clip, key_range);
    is_recording |= clip->is_recording;
    if (moves[i] && first_moving < 0) first_moving = i;
    if (moves[i] && clip->declared && !clip->is_recording) check_span(builder, clip, key_range[0], key_range[1]);
  }
  rr_out_end(out);
  rr_out_number(out, "defaultClip", (double)RR_MAX(first_moving, 0));
  rr_out_boolean(out, "isRecording", is_recording);
  rr_out_boolean(out, "environmentVaries", environment_varies);
  return true;
}
