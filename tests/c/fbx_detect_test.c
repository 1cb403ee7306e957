#include <stdio.h>

#include "fbx/fbx.h"

static const struct {
  const char *text;
  bool is_fbx;
} cases[] = {
    {"Kaydara FBX Binary  ", true},
    {"Kayd", true},
    {"; FBX 7.4.0 project file\n", true},
    {"\xef\xbb\xbf\r\n; FBX 6.1.0 project file", true},
    {"; Written by hand\nFBXHeaderExtension:  {", true},
    {"Objects: {", true},
    {"", false},
    {"Kayak", false},
    {"; settings\n[section]\nkey: 1", false},
    {"Objects: 3 chairs and a table\n", false},
    {"# Blender OBJ\nv 0 0 0\n", false},
    {"<!DOCTYPE html><title>FBX not found</title>", false},
    {"{\"asset\": {\"version\": \"2.0\"}}", false},
    {"version https://git-lfs.github.com/spec/v1\n", false},
};

int main(void) {
  int failures = 0;
  for (size_t i = 0; i < RR_COUNT_OF(cases); i++) {
    if (rr_fbx_detect((rr_bytes){(const uint8_t *)cases[i].text, strlen(cases[i].text)}) == cases[i].is_fbx) continue;
    (void)fprintf(stderr, "misjudged: %s\n", cases[i].text);
    failures++;
  }
  return failures > 0;
}
