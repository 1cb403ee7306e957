// Properties as the inputs of formulas, for what the scene holds in another form than the file: a field of view from a
// focal length, say. A failure is recorded, and fails the import when the step ends.
#ifndef RR_FBX_FORMULAS_H
#define RR_FBX_FORMULAS_H

#include "fbx/animation/animated.h"

// The object whose properties are read, and the material, light or camera that gets the results.
typedef struct {
  rr_fbx_reader *reader;
  rr_fbx_object *object;
  rr_fbx_target target;
} rr_fbx_scope;

// A property's first `count` numbers, up to three: constants, unless some clip changes them.
void rr_fbx_inputs(const rr_fbx_scope *scope, rr_text name, float fallback, uint32_t count, rr_operand *operands);
rr_operand rr_fbx_input(const rr_fbx_scope *scope, const char *name, float fallback);
// The first of two names that the object has or that a clip animates, else the second.
const char *rr_fbx_present_name(const rr_fbx_scope *scope, const char *name, const char *other);
rr_operand rr_fbx_op(const rr_fbx_scope *scope, rr_op op, rr_operand a, rr_operand b);
// `a` where `condition` is 1, and `b` where it is 0.
rr_operand rr_fbx_choose(const rr_fbx_scope *scope, rr_operand condition, rr_operand a, rr_operand b);
// Sets a field of the scope's target.
void rr_fbx_bind(const rr_fbx_scope *scope, int field, rr_operand operand);
// Sets three fields in a row. The scene's colours are sRGB, so Blender's linear ones are encoded, after keys and
// factors.
void rr_fbx_bind_color(const rr_fbx_scope *scope, int red_field, const rr_operand color[3]);

#endif
