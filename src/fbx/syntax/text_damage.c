// Tells a binary file that was cut short from one that passed through a text conversion: git's line endings, FTP's
// ASCII mode, an editor, or a program that read it into a string.
#include "archive/encoding.h"
#include "fbx/syntax/records.h"

// The sizes and numbers of a sound file hold line ends and high bytes by chance, and lone ones nearly always. This many
// of one pattern with no exception is no chance.
enum { LEAST_PATTERN = 4, LEAST_WITHOUT_PARTNER = 64 };
// Every sound file has a byte above 127 among the record offsets of its first kilobyte.
enum { MOST_WITHOUT_HIGH_BYTE = 1024 };

static bool has_footer(rr_text input) {
  // What every exporter ends a file with. A conversion may have added a line end after it.
  static const char footer[] = "\xf8\x5a\x8c\x6a\xde\xf5\xd9\x7e\xec\xe9\x0c\xe3\x75\x8f\x29\x0b";
  size_t end = input.size, size = sizeof footer - 1;
  while (end > 0 && (input.data[end - 1] == '\n' || input.data[end - 1] == '\r')) end--;
  return end >= size && memcmp(input.data + end - size, footer, size) == 0;
}

// NULL when nothing shows.
static const char *find_damage(const rr_fbx_tree *tree) {
  rr_text input = tree->given;
  size_t returns = 0, feeds = 0, pairs = 0, high_bytes = 0;
  for (size_t i = 0; i < input.size; i++) {
    returns += input.data[i] == '\r';
    feeds += input.data[i] == '\n';
    pairs += input.data[i] == '\n' && i > 0 && input.data[i - 1] == '\r';
    high_bytes += (uint8_t)input.data[i] > 127;
  }
  if (feeds >= LEAST_PATTERN && pairs == feeds) return "its line feeds have become CRLF";
  if (high_bytes >= LEAST_PATTERN && rr_looks_like_utf8(input)) return "it has been encoded as UTF-8";
  if (high_bytes == 0 && input.size > MOST_WITHOUT_HIGH_BYTE) return "its bytes above 127 are gone";
  if (returns + feeds >= LEAST_WITHOUT_PARTNER && (returns == 0 || feeds == 0))
    return "its line ends have been changed";
  // A small file has too few line ends for a pattern, and dropping the CR of each CRLF leaves none in any file.
  bool is_parsing = tree->levels.count > 0;
  if (is_parsing && pairs > 0 && pairs == feeds) return "its line feeds have become CRLF";
  return is_parsing && pairs == 0 && has_footer(input) ? "it has its end, but bytes before that are lost or changed"
                                                       : NULL;
}

void rr_fbx_blame_text_conversion(const rr_fbx_tree *tree) {
  rr_error_code code = tree->error->code;
  if (tree->is_ascii ||
      (code != RR_ERROR_TRUNCATED && code != RR_ERROR_FBX_INVALID && code != RR_ERROR_FBX_VERSION_UNSUPPORTED))
    return;
  const char *damage = find_damage(tree);
  if (!damage) return;
  tree->error->code = RR_ERROR_NONE;
  rr_error_set(tree->error, RR_ERROR_FBX_INVALID,
               "the binary FBX file seems to have passed through a text conversion: %s; get it again as binary, and "
               "for git put \"*.fbx binary\" in .gitattributes",
               damage);
}
