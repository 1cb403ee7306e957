// One warning that names many objects, gathered one by one.
#ifndef RR_FBX_NAME_LIST_H
#define RR_FBX_NAME_LIST_H

#include "scene/builder.h"

typedef struct {
  char text[300];  // About a dozen names, which is as many as anyone reads. The rest are counted.
  size_t size;
  uint32_t unnamed_count;
} rr_fbx_name_list;

void rr_fbx_list_name(rr_fbx_name_list *list, rr_text name, rr_text detail);
// Does nothing for an empty list.
void rr_fbx_warn_of_names(rr_builder *builder, const rr_fbx_name_list *list, rr_warning_code code, const char *cause);

#endif
