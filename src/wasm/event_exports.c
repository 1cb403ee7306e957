// The exports behind scene.events(). They run in a memory of fixed size, and none of them allocates.
#include "play/read/events.h"
#include "wasm/export.h"

RR_EXPORT(uint32_t, driverCount)(const rr_scene *scene, uint32_t clip) { return rr_driver_count(scene, clip); }

RR_EXPORT(const char *, readSwitch)
(const rr_scene *scene, uint32_t clip, uint32_t driver, double time, rr_switch_reading *reading) {
  return rr_read_switch(scene, clip, driver, time, reading);
}

RR_EXPORT(int32_t, declaredParent)(const rr_scene *scene, uint32_t node) { return rr_declared_parent(scene, node); }
