# Under Emscripten this builds the WebAssembly modules; under any other compiler, the library, its tests and its fuzzers.
# The npm scripts find the toolchain and the third-party sources, and pass them in with the sanitizers' flags: see
# docs/building.md.
cmake_minimum_required(VERSION 3.20)
project(rigreel C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(RR_EXPAT_PREFIX "" CACHE PATH "Where expat's own CMake project has installed it, for this compiler")
set(RR_LIBDEFLATE_DIR "" CACHE PATH "The folder of libdeflate's sources")
set(RR_ZLIB_DIR "" CACHE PATH "The folder of zlib's sources")

if(EMSCRIPTEN)
  add_compile_options(-O3 -msimd128 -mbulk-memory -mnontrapping-fptoint)
  add_compile_definitions(NDEBUG)
endif()

# Both projects allow their sources to be compiled directly, and only the inflaters are needed.
file(GLOB libdeflate_sources ${RR_LIBDEFLATE_DIR}/lib/*/cpu_features.c)
list(APPEND libdeflate_sources ${RR_LIBDEFLATE_DIR}/lib/deflate_decompress.c ${RR_LIBDEFLATE_DIR}/lib/utils.c)
set(zlib_sources adler32.c inffast.c inflate.c inftrees.c zutil.c)
list(TRANSFORM zlib_sources PREPEND ${RR_ZLIB_DIR}/)
set_property(SOURCE ${zlib_sources} PROPERTY COMPILE_DEFINITIONS NO_GZIP)
add_library(libraries STATIC ${libdeflate_sources} ${zlib_sources})
set_property(TARGET libraries PROPERTY C_EXTENSIONS ON)
target_compile_options(libraries PRIVATE -w)
target_include_directories(libraries SYSTEM PUBLIC ${RR_LIBDEFLATE_DIR} ${RR_ZLIB_DIR} ${RR_EXPAT_PREFIX}/include)
target_link_libraries(libraries PUBLIC ${RR_EXPAT_PREFIX}/lib/libexpat.a m)

# Without contraction every target rounds alike.
add_compile_options(-ffp-contract=off -Wall -Wextra)
include_directories(src)

file(GLOB_RECURSE RR_SOURCES CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE RR_EXPORTS CONFIGURE_DEPENDS src/wasm/*.c)
list(REMOVE_ITEM RR_SOURCES ${RR_EXPORTS})

if(EMSCRIPTEN)
  include(scripts/wasm/modules.cmake)
  return()
endif()

option(RR_FUZZ "Build each tests/fuzz/*_fuzz.c as a libFuzzer target (needs clang)" OFF)

add_library(rigreel STATIC ${RR_SOURCES})
target_link_libraries(rigreel PUBLIC libraries)

# The tests deflate, and check sums, with the rest of zlib.
add_library(zlib_writer STATIC ${RR_ZLIB_DIR}/crc32.c ${RR_ZLIB_DIR}/deflate.c ${RR_ZLIB_DIR}/trees.c)
target_compile_options(zlib_writer PRIVATE -w)
target_link_libraries(zlib_writer PUBLIC libraries)

# Never linked: it is here so that clang-tidy finds a compile command for the exports.
add_library(rigreel_exports OBJECT EXCLUDE_FROM_ALL ${RR_EXPORTS})
target_link_libraries(rigreel_exports PRIVATE rigreel)
target_compile_options(rigreel_exports PRIVATE -Wno-unknown-attributes)

# Makes a program of each tests/<folder>/*_<suffix>.c with support*.c of the folder and tests/c, and names them in `programs`.
function(rr_add_programs folder suffix)
  file(GLOB mains CONFIGURE_DEPENDS tests/${folder}/*_${suffix}.c)
  file(GLOB support CONFIGURE_DEPENDS tests/c/support*.c tests/${folder}/support*.c)
  list(REMOVE_DUPLICATES support)
  set(linked rigreel zlib_writer)
  if(support)
    add_library(${suffix}_support OBJECT ${support})
    target_link_libraries(${suffix}_support PRIVATE rigreel)
    list(PREPEND linked ${suffix}_support)
  endif()
  set(names "")
  foreach(main IN LISTS mains)
    get_filename_component(name ${main} NAME_WE)
    add_executable(${name} ${main})
    target_link_libraries(${name} PRIVATE ${linked})
    list(APPEND names ${name})
  endforeach()
  set(programs ${names} PARENT_SCOPE)
endfunction()

if(RR_FUZZ)
  rr_add_programs(fuzz fuzz)
  # Only the library's own coverage guides the search.
  target_compile_options(fuzz_support PRIVATE -fno-sanitize=fuzzer-no-link)
  foreach(name IN LISTS programs)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
else()
  # Never built, like rigreel_exports.
  file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/*.c)
  add_library(rigreel_fuzzers OBJECT EXCLUDE_FROM_ALL ${fuzz_sources})
  target_link_libraries(rigreel_fuzzers PRIVATE rigreel)
  enable_testing()
  rr_add_programs(c test)
  foreach(name IN LISTS programs)
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endforeach()
endif()
