// Reads a Demo3D project, as a still scene, into the package's builder.
#ifndef RR_DEMO3D_DEMO3D_H
#define RR_DEMO3D_DEMO3D_H

#include "e3d/package.h"

typedef struct rr_demo3d rr_demo3d;

// NULL on failure. The package must outlive the reader.
RR_NODISCARD rr_demo3d *rr_demo3d_open(rr_package *package);
RR_NODISCARD bool rr_demo3d_step(rr_demo3d *reader, rr_progress *progress);
void rr_demo3d_close(rr_demo3d *reader);

#endif
