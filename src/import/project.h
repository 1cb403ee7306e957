// Opens an archive or a model document: tells a RAW3D recording, a Demo3D project and a zipped FBX file apart, and runs
// the reader for it.
#ifndef RR_IMPORT_PROJECT_H
#define RR_IMPORT_PROJECT_H

#include "scene/builder.h"

typedef struct rr_project rr_project;

// True for a ZIP, even one cut short, and for an XML document whose root is a Demo3D model or a RAW3D scene. The files
// beside such a document are asked of the host.
bool rr_project_detect(rr_bytes input);

// NULL on failure. The input and the builder must outlive the project.
RR_NODISCARD rr_project *rr_project_open(rr_builder *builder, rr_bytes input);
// Call it until progress->done.
RR_NODISCARD bool rr_project_step(rr_project *project, rr_progress *progress);
// Only after the builder has finished or failed, since it borrows from the project. NULL is allowed.
void rr_project_close(rr_project *project);

#endif
