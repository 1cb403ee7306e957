#include "scene/names.h"

#include "scene/builder.h"

const char *const rr_alpha_mode_names[] = {
    [RR_ALPHA_AUTO] = "auto", [RR_ALPHA_OPAQUE] = "opaque", [RR_ALPHA_MASK] = "mask", [RR_ALPHA_BLEND] = "blend", NULL};
const char *const rr_anchor_names[] = {
    [RR_ANCHOR_MIDDLE] = "middle", [RR_ANCHOR_TOP] = "top", [RR_ANCHOR_BOTTOM] = "bottom", NULL};
const char *const rr_inherit_names[] = {[RR_INHERIT_MATRIX] = "matrix",
                                        [RR_INHERIT_ALONG_OWN_AXES] = "along-own-axes",
                                        [RR_INHERIT_SKIP_PARENT] = "skip-parent",
                                        NULL};
const char *const rr_kind_names[] = {[RR_KIND_EMPTY] = "empty",   [RR_KIND_JOINT] = "joint", [RR_KIND_MESH] = "mesh",
                                     [RR_KIND_CAMERA] = "camera", [RR_KIND_LIGHT] = "light", NULL};
const char *const rr_light_type_names[] = {[RR_LIGHT_AMBIENT] = "ambient",
                                           [RR_LIGHT_POINT] = "point",
                                           [RR_LIGHT_SPOT] = "spot",
                                           [RR_LIGHT_DIRECTIONAL] = "directional",
                                           NULL};
const char *const rr_light_unit_names[] = {[RR_LIGHT_UNIT_UNKNOWN] = "unknown",
                                           [RR_LIGHT_UNIT_RELATIVE] = "relative",
                                           [RR_LIGHT_UNIT_PHOTOMETRIC] = "photometric",
                                           NULL};
const char *const rr_shading_names[] = {
    [RR_SHADING_LIT] = "lit", [RR_SHADING_POINTS] = "points", [RR_SHADING_UNLIT] = "unlit", NULL};
const char *const rr_topology_names[] = {
    [RR_TRIANGLES] = "triangles", [RR_LINES] = "lines", [RR_POINTS] = "points", NULL};
