// An FBX file as people download it: in a ZIP archive, with its images beside it or in some other folder.
#ifndef RR_IMPORT_ZIPPED_FBX_H
#define RR_IMPORT_ZIPPED_FBX_H

#include "archive/zip.h"
#include "scene/builder.h"

typedef struct rr_zipped_fbx rr_zipped_fbx;

// As in fbx/fbx.h. The archive must outlive the reader. The host is asked only for images that the archive lacks.
RR_NODISCARD rr_zipped_fbx *rr_zipped_fbx_open(rr_builder *builder, rr_zip *zip, int32_t entry);
RR_NODISCARD bool rr_zipped_fbx_step(rr_zipped_fbx *reader, rr_progress *progress);
void rr_zipped_fbx_close(rr_zipped_fbx *reader);

// Up to and with the last slash.
rr_text rr_folder_of(rr_text path);
// Empty for the "._" twin that macOS adds for each file that it zips.
rr_text rr_file_name_of(rr_text path);

#endif
