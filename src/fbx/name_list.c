#include "fbx/name_list.h"

#include "base/format.h"

void rr_fbx_list_name(rr_fbx_name_list *list, rr_text name, rr_text detail) {
  size_t room = sizeof list->text - list->size;
  if (list->unnamed_count == 0) {
    size_t size = rr_format(list->text + list->size, room, "%s\"%.*s\"%s%.*s%s", list->size > 0 ? ", " : "",
                            RR_SHOW(name), detail.size > 0 ? " (" : "", RR_SHOW(detail), detail.size > 0 ? ")" : "");
    if (size + 1 < room) {
      list->size += size;
      return;
    }
    list->text[list->size] = 0;
  }
  list->unnamed_count++;
}

void rr_fbx_warn_of_names(rr_builder *builder, const rr_fbx_name_list *list, rr_warning_code code, const char *cause) {
  if (list->unnamed_count > 0) {
    rr_warn(builder, code, "%s: %s and %u more", cause, list->text, list->unnamed_count);
  } else if (list->size > 0) {
    rr_warn(builder, code, "%s: %s", cause, list->text);
  }
}
