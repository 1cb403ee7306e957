// Cameras, with the vertical field of view worked out from whichever numbers the aperture mode names.
#include "fbx/animation/formulas.h"

enum { APERTURE_BOTH, APERTURE_HORIZONTAL, APERTURE_VERTICAL, APERTURE_FOCAL_LENGTH };
enum { FIT_WIDTH = 2, FIT_FILL, FIT_OVERSCAN };

typedef struct {
  rr_fbx_scope scope;
  rr_operand aspect, film_width, film_height;
} camera;

static rr_operand times(const camera *c, rr_operand a, double factor) {
  return rr_fbx_op(&c->scope, RR_OP_MULTIPLY, a, rr_constant(factor));
}

static rr_operand over(const camera *c, rr_operand a, rr_operand b) { return rr_fbx_op(&c->scope, RR_OP_DIVIDE, a, b); }

static int32_t setting(const camera *c, const char *name, int32_t fallback) {
  return rr_fbx_get_integer(&c->scope.reader->tree, c->scope.object, name, fallback);
}

// The height of the image when the gate is fitted to it.
static rr_operand fitted_height(const camera *c, rr_operand width, rr_operand height) {
  const rr_fbx_scope *s = &c->scope;
  int32_t fit = setting(c, "GateFit", 0);
  if (fit < FIT_WIDTH || fit > FIT_OVERSCAN) return height;
  rr_operand from_width = over(c, width, c->aspect);
  if (fit == FIT_WIDTH) return from_width;
  rr_operand is_wider = rr_fbx_op(s, RR_OP_LESS, over(c, c->film_width, c->film_height), c->aspect);
  return fit == FIT_FILL ? rr_fbx_choose(s, is_wider, from_width, height)
                         : rr_fbx_choose(s, is_wider, height, from_width);
}

static rr_operand field_of_view(const camera *c) {
  const rr_fbx_scope *s = &c->scope;
  const double millimeters_per_inch = 25.4;
  int32_t mode = setting(c, "ApertureMode", APERTURE_VERTICAL);
  rr_operand tangent;
  if (mode == APERTURE_FOCAL_LENGTH) {
    rr_operand half_height = times(c, fitted_height(c, c->film_width, c->film_height), millimeters_per_inch / 2);
    tangent = over(c, half_height, rr_fbx_input(s, "FocalLength", 34.89327F));
  } else {
    rr_operand degrees =
        mode == APERTURE_BOTH ? rr_fbx_input(s, "FieldOfViewY", 40) : rr_fbx_input(s, "FieldOfView", 25.115F);
    if (mode != APERTURE_HORIZONTAL) return times(c, degrees, RR_RADIANS_PER_DEGREE);
    rr_operand half = times(c, degrees, RR_RADIANS_PER_DEGREE / 2);
    tangent = over(c, rr_fbx_op(s, RR_OP_TAN, half, half), c->aspect);
  }
  return times(c, rr_fbx_op(s, RR_OP_ATAN, tangent, tangent), 2);
}

bool rr_fbx_read_camera(rr_fbx_reader *reader, rr_fbx_object *object, int32_t node) {
  camera c = {.scope = {reader, object, {RR_TARGET_CAMERA, (int32_t)reader->builder->cameras.count, -1}}};
  const rr_fbx_scope *s = &c.scope;
  rr_camera *added = rr_builder_add_camera(reader->builder);
  RR_TRY(added);
  added->node = node;
  // The defaults are those of Autodesk's templates.
  c.film_width = rr_fbx_input(s, "FilmWidth", 0.816F);
  c.film_height = rr_fbx_input(s, "FilmHeight", 0.612F);
  rr_operand width = rr_fbx_input(s, rr_fbx_present_name(s, "AspectWidth", "AspectW"), 0);
  c.aspect = over(&c, width, rr_fbx_input(s, rr_fbx_present_name(s, "AspectHeight", "AspectH"), 0));
  if (!(c.aspect.rest > 0)) c.aspect = over(&c, c.film_width, c.film_height);
  if (!(c.aspect.rest > 0)) c.aspect = rr_constant(1);

  double length_scale = reader->builder->space.length_scale;
  // An OrthoZoom of 1 spans 30 units. Blender writes this one length in its own metres, whatever the file's unit.
  rr_operand extent = times(&c, rr_fbx_input(s, "OrthoZoom", 1), reader->is_blender_binary ? 1 : 30 * length_scale);
  rr_operand projection = rr_fbx_input(s, "CameraProjectionType", 0);
  rr_fbx_bind(s, RR_CAMERA_ORTHOGRAPHIC, rr_fbx_op(s, RR_OP_FLAG, projection, projection));
  rr_fbx_bind(s, RR_CAMERA_FIELD_OF_VIEW, field_of_view(&c));
  rr_fbx_bind(s, RR_CAMERA_HEIGHT, fitted_height(&c, extent, extent));
  rr_fbx_bind(s, RR_CAMERA_ASPECT_RATIO, c.aspect);
  rr_fbx_bind(s, RR_CAMERA_NEAR, times(&c, rr_fbx_input(s, "NearPlane", 10), length_scale));
  rr_fbx_bind(s, RR_CAMERA_FAR, times(&c, rr_fbx_input(s, "FarPlane", 4000), length_scale));
  return true;
}
