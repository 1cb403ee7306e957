// Reads a RAW3D recording into the package's builder.
#ifndef RR_RAW3D_RAW3D_H
#define RR_RAW3D_RAW3D_H

#include "e3d/package.h"

typedef struct rr_raw3d rr_raw3d;

// NULL on failure. The package must outlive the reader.
RR_NODISCARD rr_raw3d *rr_raw3d_open(rr_package *package);
RR_NODISCARD bool rr_raw3d_step(rr_raw3d *reader, rr_progress *progress);
void rr_raw3d_close(rr_raw3d *reader);

#endif
