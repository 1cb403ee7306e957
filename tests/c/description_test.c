// Reads a description that uses every field, with each value in turn made wrong and each allocation in turn refused.
#define _POSIX_C_SOURCE 200112L  // NOLINT: for posix_memalign
#include "description/description.h"

#include <errno.h>
#include <stdlib.h>

#include "check.h"
#include "import/import.h"

// JS's own notation with no spaces, but that (1,2) is an array of numbers and <ab> one of bytes.
static const char sound[] =
    "{format:'gltf',file:{exporter:'a',frameRate:24},conventions:{lightUnit:'unknown',doubleSided:true},"
    "nodes:[{name:'a',id:7,mesh:0,materials:(0),text:0,layer:0,attributes:{list:(1,2),text:'x',on:true}},"
    "{parent:0,kind:'joint',translation:(0,1,0),rotation:(0,0,0,1),meshTransform:(1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1)}],"
    "meshes:[{positions:(0,0,0,1,0,0,0,1,0),normals:(0,0,1,0,0,1,0,0,1),uvs:[(0,0,1,0,0,1)],uvSetNames:['first'],"
    "indices:(0,1,2),parts:[{start:0,count:3,slot:0}],"
    "skin:{joints:(1,-1),dualQuaternionWeights:(0,1,0),influences:{offsets:(0,1,3,3),joints:(0,0,1),weights:(1,1,1)}},"
    "morphs:[{weight:1,shapes:[{fullWeight:1,vertices:(2),positionOffsets:(0,0,1),normalOffsets:(1,0,0)}]}]},"
    "{topology:'points',positions:(0,0,0),skin:{joints:(0),influences:{joints:(0,0),weights:(1,0)}}}],"
    "materials:[{color:(1,0,0),texture:0,streamTexture:0,shading:'unlit'}],"
    "textures:[{bytes:<ab>,uvTransform:(1,0,0,1,0,0)}],streamTextures:[{width:2}],texts:[{value:'A',material:0}],"
    "layers:[{material:0}],views:[{target:(0,0,1)}],lights:[{node:1,type:'point'}],cameras:[{node:0}],"
    "environment:{ambient:(1,1,1)},properties:{quality:1},humanoid:{hips:1},"
    "clips:[{start:0,duration:1,tracks:["
    "{node:1,property:'rotation',times:(0,1),values:(0,0,0,1,0,1,0,0)},"
    "{node:1,property:'scale',times:(0,1),values:(1,1,1,2,2,2)},"
    "{node:0,property:'parent',times:(0,1),values:(-1,1)},"
    "{material:0,property:'texture',times:(0),values:(0)},"
    "{mesh:0,morph:0,property:'weights',times:(0,1),values:(0,0,1,1,1,0),interpolation:'cubic'}]}]}";

static const char *const strange[] = {"-2",  "-1",   "0",  "1",   "2",    "0.5", "4294967296", "3e38",      "nan",
                                      "'x'", "true", "()", "(0)", "[{}]", "{}",  "<a>",        "'rotation'"};

static long allocations_left = -1;

// Stands in for the C library's. Under the sanitizer each allocation in an arena comes here.
int posix_memalign(void **memory, size_t alignment, size_t size) {  // NOLINT: the library's own parameter names differ
  (void)alignment;
  if (allocations_left >= 0 && allocations_left-- == 0) return ENOMEM;
  *memory = malloc(size);
  return *memory ? 0 : ENOMEM;
}

// Where the value that begins here ends.
static const char *skip(const char *at) {
  for (int depth = 0; *at && (depth > 0 || !strchr(",)]}", *at)); at++)
    depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
  return at;
}

static uint32_t count_items(const char *opening) {
  uint32_t count = 0;
  for (const char *at = opening; (at == opening && !strchr(")]}", at[1])) || *at == ','; at = skip(at + 1)) count++;
  return count;
}

static void parse(rr_arena *arena, const char *at, rr_js_value *value) {  // NOLINT(misc-no-recursion)
  bool is_array = *at == '(', has_members = *at == '{' || *at == '[';
  value->count = is_array || has_members ? count_items(at) : 1;
  if (has_members) {
    value->kind = *at == '{' ? RR_JS_OBJECT : RR_JS_LIST;
    rr_js_value *members = value->items = RR_NEW(arena, rr_js_value, value->count);
    for (uint32_t i = 0; i < value->count; i++, at = skip(at + 1)) {
      const char *start = value->kind == RR_JS_OBJECT ? strchr(at, ':') : at;
      members[i] = (rr_js_value){
          .parent = value, .key = start > at ? at + 1 : NULL, .key_size = start > at ? start - at - 1 : 0};
      parse(arena, start + 1, &members[i]);
    }
  } else if (*at == '\'' || *at == '<') {
    value->kind = *at == '<' ? RR_JS_U8 : RR_JS_TEXT;
    value->count = (uint32_t)(skip(at) - at - 2);
    value->items = memcpy(RR_TAKE(arena, char, value->count), at + 1, value->count);
  } else {
    value->kind = *at == 't' ? RR_JS_BOOLEAN : RR_JS_NUMBER;
    if (is_array) value->kind = RR_JS_F64;
    double *numbers = value->items = RR_TAKE(arena, double, value->count);
    for (uint32_t i = 0; i < value->count; i++, at = skip(at + 1))
      numbers[i] = *at == 't' ? 1 : strtod(at + is_array, NULL);
  }
}

// `allowed` allocations succeed before one fails; -1 is all.
static rr_error read_description(const char *text, long allowed) {
  rr_error own_error = {0};
  rr_arena arena = {.error = &own_error};
  rr_js_value root = {0};
  parse(&arena, text, &root);
  allocations_left = allowed;
  rr_import import;
  bool succeeded = rr_import_init(&import);
  import.reader = &rr_description_reader;
  import.input = (rr_bytes){(const uint8_t *)&root, 0};
  for (bool was_done = false; succeeded && !was_done;) {
    was_done = import.progress.done;
    succeeded = rr_import_step(&import);
  }
  rr_error error = import.error;
  CHECK(succeeded == (error.code == RR_ERROR_NONE), "%s", text);
  rr_import_free(&import);
  rr_arena_free(&arena);
  return error;
}

static void change_each_value(void) {
  int accepted = 0, refused = 0;
  for (const char *at = sound; *at; at++) {
    // After a comma comes a value, or else a key.
    if (!strchr(":([,", *at) || (*at == ',' && at[1] >= 'a' && at[1] <= 'z')) continue;
    for (size_t i = 0; i < RR_COUNT_OF(strange); i++) {
      char text[sizeof sound + 16];
      snprintf(text, sizeof text, "%.*s%s%s", (int)(at + 1 - sound), sound, strange[i], skip(at + 1));
      rr_error error = read_description(text, -1);
      CHECK(error.code == RR_ERROR_NONE || rr_text_starts(rr_text_of(error.message), "description"), "%s",
            error.message);
      *(error.code == RR_ERROR_NONE ? &accepted : &refused) += 1;
    }
  }
  CHECK(accepted > 100 && refused > 100, "%d accepted and %d refused", accepted, refused);
}

static void starve(void) {
  for (long allowed = 0;; allowed++) {
    rr_error error = read_description(sound, allowed);
    bool was_refused = allocations_left < 0;
    allocations_left = -1;
    CHECK(error.code == (was_refused ? RR_ERROR_OUT_OF_MEMORY : RR_ERROR_NONE), "allocation %ld: %s", allowed,
          error.message);
    if (!was_refused) return;
  }
}

int main(void) {
  starve();
  change_each_value();
  return failure_count > 0;
}
