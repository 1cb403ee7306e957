#include "import/project.h"

#include "archive/xml.h"
#include "demo3d/demo3d.h"
#include "e3d/values.h"
#include "import/zipped_fbx.h"
#include "raw3d/raw3d.h"

enum {
  // One call inflates a document more than twice as fast as pieces do, but nothing can interrupt it.
  MOST_WHOLE_BYTES = 512 << 20,
  // A few hundredths of a second of inflating, between which the host can abort.
  PIECE_BYTES = 8 << 20,
};
// The share of the time that inflating the document takes.
static const float inflating_share = 0.15F;

typedef enum { ROOT_OTHER = -1, ROOT_RECORDING, ROOT_FLAT_PROJECT, ROOT_NESTED_PROJECT } root_kind;

struct rr_project {
  rr_package package;
  rr_zip zip;
  rr_zip_reading reading;
  rr_raw3d *raw3d;
  rr_demo3d *demo3d;
  rr_zipped_fbx *fbx;
};

static root_kind kind_of(const char *root) {
  static const char *const roots[] = {"Scene", "Model", "Demo3DProject"};
  for (size_t i = 0; i < RR_COUNT_OF(roots); i++) {
    if (strcmp(root, roots[i]) == 0) return (root_kind)i;
  }
  return ROOT_OTHER;
}

bool rr_project_detect(rr_bytes input) {
  char root[RR_XML_ROOT_SIZE];
  rr_xml_root(input, root);
  return rr_zip_detect(input) || kind_of(root) != ROOT_OTHER;
}

static bool ends_with(rr_text text, const char *suffix) {
  size_t size = strlen(suffix);
  return text.size >= size && memcmp(text.data + text.size - size, suffix, size) == 0;
}

// The lower, the likelier that the entry is the model document; SIZE_MAX if it cannot be.
static size_t rank_of(rr_text path) {
  rr_text name = rr_file_name_of(path);
  int32_t rank = rr_find_name(name, "model.xml model.demo3dx");
  if (rank < 0 && ends_with(name, ".demo3d")) rank = 2;
  if (rank < 0) return SIZE_MAX;
  size_t depth = 0;
  for (size_t i = 0; i < path.size; i++) depth += path.data[i] == '/';
  return depth * 3 + (size_t)rank;
}

static bool refuse_wrapper(const rr_project *project, rr_text name) {
  return rr_fail(project->package.builder->error, RR_ERROR_UNKNOWN_FORMAT,
                 "this is a ZIP archive that holds \"%.*s\"; unzip it and open that file", RR_SHOW(name));
}

static bool refuse_several(const rr_project *project, const rr_zip_entry *one, const rr_zip_entry *other) {
  return rr_fail(project->package.builder->error, RR_ERROR_UNKNOWN_FORMAT,
                 "this ZIP archive holds several models, such as \"%.*s\" and \"%.*s\"; unzip it and open one",
                 RR_SHOW(one->name), RR_SHOW(other->name));
}

static bool refuse_archive(const rr_project *project) {
  static const char *const models[] = {".raw3d", ".glb", ".gltf", ".vrm", ".bvh", ".zip"};
  const rr_zip *zip = &project->zip;
  for (uint32_t i = 0; i < zip->entry_count; i++) {
    if (zip->entries[i].is_encrypted) return rr_zip_check(zip, (int32_t)i);
    for (size_t k = 0; k < RR_COUNT_OF(models); k++) {
      if (ends_with(rr_file_name_of(zip->entries[i].path), models[k]))
        return refuse_wrapper(project, zip->entries[i].name);
    }
  }
  return rr_fail(project->package.builder->error, RR_ERROR_UNKNOWN_FORMAT,
                 "this ZIP archive is neither a RAW3D recording nor a Demo3D project: it has no Model.xml or "
                 "Model.demo3dx, and no FBX file");
}

RR_NODISCARD static bool open_only_fbx(rr_project *project) {
  rr_zip *zip = &project->zip;
  const rr_zip_entry *found = NULL;
  for (const rr_zip_entry *entry = zip->entries; entry < zip->entries + zip->entry_count; entry++) {
    if (!ends_with(rr_file_name_of(entry->path), ".fbx")) continue;
    if (found) return refuse_several(project, found, entry);
    found = entry;
  }
  if (!found) return refuse_archive(project);
  return (project->fbx = rr_zipped_fbx_open(project->package.builder, zip, (int32_t)(found - zip->entries)));
}

RR_NODISCARD static bool find_document(rr_project *project) {
  rr_package *package = &project->package;
  rr_zip *zip = package->zip = &project->zip;
  const rr_zip_entry *best = NULL, *rival = NULL;
  size_t best_rank = SIZE_MAX;
  for (const rr_zip_entry *entry = zip->entries; entry < zip->entries + zip->entry_count; entry++) {
    size_t rank = rank_of(entry->path);
    if (rank < best_rank) {
      best = entry;
      best_rank = rank;
      rival = NULL;
    } else if (best && rank == best_rank && !rr_text_equal(entry->path, best->path)) {
      rival = entry;
    }
  }
  if (!best) return open_only_fbx(project);
  if (rival) return refuse_several(project, best, rival);
  package->folder = rr_folder_of(best->path);
  package->document_name = best->name;
  return rr_zip_begin(zip, (int32_t)(best - zip->entries), &package->document_arena, &project->reading);
}

RR_NODISCARD static bool open_reader(rr_project *project) {
  rr_package *package = &project->package;
  char root[RR_XML_ROOT_SIZE];
  rr_xml_root(package->document, root);
  root_kind kind = kind_of(root);
  if (kind == ROOT_RECORDING) return (project->raw3d = rr_raw3d_open(package));
  if (kind != ROOT_OTHER) return (project->demo3d = rr_demo3d_open(package));
  if (rr_zip_detect(package->document)) return refuse_wrapper(project, package->document_name);
  if (!*root) {
    return rr_fail(package->builder->error, RR_ERROR_XML_INVALID, "%.*s is %s", RR_SHOW(package->document_name),
                   package->document.size == 0 ? "empty" : "not an XML document");
  }
  return rr_fail(package->builder->error, RR_ERROR_UNKNOWN_FORMAT,
                 "%.*s has the root element <%s>, so it is neither a RAW3D recording nor a Demo3D project",
                 RR_SHOW(package->document_name), root);
}

rr_project *rr_project_open(rr_builder *builder, rr_bytes input) {
  rr_project *project = RR_NEW(&builder->arena, rr_project, 1);
  if (!project) return NULL;
  project->package = (rr_package){.builder = builder,
                                  .document_name = RR_TEXT("the model document"),
                                  .document = input,
                                  .document_arena = {.error = builder->error}};
  bool is_open = rr_zip_detect(input)
                     ? rr_zip_open(&project->zip, &builder->arena, &builder->limits, input) && find_document(project)
                     : open_reader(project);
  if (is_open) return project;
  rr_project_close(project);
  return NULL;
}

bool rr_project_step(rr_project *project, rr_progress *progress) {
  if (project->fbx) return rr_zipped_fbx_step(project->fbx, progress);
  if (project->raw3d || project->demo3d) {
    RR_TRY(project->raw3d ? rr_raw3d_step(project->raw3d, progress) : rr_demo3d_step(project->demo3d, progress));
    progress->fraction = progress->done ? 1 : inflating_share + (1 - inflating_share) * progress->fraction;
    return true;
  }
  rr_zip_reading *reading = &project->reading;
  size_t size = reading->bytes.size;
  RR_TRY(rr_zip_continue(&project->zip, reading, size <= MOST_WHOLE_BYTES ? size : PIECE_BYTES));
  *progress = (rr_progress){.fraction = inflating_share * (float)reading->done / (float)RR_MAX(size, 1)};
  project->package.document = reading->bytes;
  return reading->done < size || open_reader(project);
}

void rr_project_close(rr_project *project) {
  if (!project) return;
  if (project->raw3d) rr_raw3d_close(project->raw3d);
  if (project->demo3d) rr_demo3d_close(project->demo3d);
  if (project->fbx) rr_zipped_fbx_close(project->fbx);
  rr_zip_close(&project->zip);
  rr_arena_free(&project->package.document_arena);
}
