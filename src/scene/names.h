// What JS calls the values of the builder's enums. Each list ends in NULL.
#ifndef RR_SCENE_NAMES_H
#define RR_SCENE_NAMES_H

extern const char *const rr_alpha_mode_names[],
    *const rr_anchor_names[], *const rr_kind_names[], *const rr_light_type_names[], *const rr_light_unit_names[],
                                                                                        *const rr_shading_names[],
                                                                                            *const rr_topology_names[];

#endif
