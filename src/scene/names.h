// What JS calls the values of the builder's enums. Each list ends in NULL.
#ifndef RR_SCENE_NAMES_H
#define RR_SCENE_NAMES_H

extern const char *const rr_alpha_mode_names[];
extern const char *const rr_anchor_names[];
extern const char *const rr_inherit_names[];
extern const char *const rr_kind_names[];
extern const char *const rr_light_type_names[];
extern const char *const rr_light_unit_names[];
extern const char *const rr_shading_names[];
extern const char *const rr_topology_names[];

#endif
