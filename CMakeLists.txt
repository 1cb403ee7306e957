# Under Emscripten this builds rigreel.wasm; under any other compiler, the sanitized library, its tests and its fuzzers.
# The npm scripts find the toolchain and the third-party sources, and pass them in: see docs/building.md.
cmake_minimum_required(VERSION 3.20)
project(rigreel C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Without contraction every target rounds alike.
set(RR_FLAGS -ffp-contract=off -Wall -Wextra)

file(GLOB_RECURSE RR_SOURCES CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE RR_EXPORTS CONFIGURE_DEPENDS src/wasm/*.c)
list(REMOVE_ITEM RR_SOURCES ${RR_EXPORTS} "")

if(EMSCRIPTEN)
  option(RR_PROFILE "Keep function names in the WebAssembly" OFF)

  # The kernels say where unrolling pays.
  set(RR_TARGET_FLAGS -O3 -fno-unroll-loops -msimd128 -mbulk-memory -mnontrapping-fptoint)
  set(RR_SMALL -Oz -flto)
  add_compile_options(${RR_TARGET_FLAGS})
  add_compile_definitions(NDEBUG)
  include(scripts/wasm/libraries.cmake)

  # Only the kernels and these loops of the import are measurably slower when built for the least size.
  set(RR_COLD_SOURCES ${RR_SOURCES} ${RR_EXPORTS})
  list(FILTER RR_COLD_SOURCES EXCLUDE REGEX "/src/play/")
  set_property(SOURCE ${RR_COLD_SOURCES} PROPERTY COMPILE_OPTIONS ${RR_SMALL})
  set_property(SOURCE src/archive/crc.c src/e3d/geometry.c src/raw3d/keys.c PROPERTY COMPILE_OPTIONS -Os)

  add_executable(rigreel ${RR_SOURCES} ${RR_EXPORTS} scripts/wasm/adler32.c scripts/wasm/memory_growth.c)
  set_target_properties(rigreel PROPERTIES SUFFIX .wasm)
  target_include_directories(rigreel PRIVATE src)
  target_compile_options(rigreel PRIVATE ${RR_FLAGS})
  set_property(SOURCE src/archive/inflate.c PROPERTY COMPILE_OPTIONS -Oz --use-port=zlib)
  target_link_libraries(rigreel PRIVATE expat deflate inflate)
  target_link_options(rigreel PRIVATE
    ${RR_TARGET_FLAGS} --use-port=zlib --no-entry -sSTANDALONE_WASM -sFILESYSTEM=0 -sSUPPORT_LONGJMP=0
    -sIMPORTED_MEMORY -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=384kb -sMAXIMUM_MEMORY=4gb -sABORTING_MALLOC=0 -sMALLOC=emmalloc
    # With the stack first, an overflow traps and cannot overwrite data.
    -sSTACK_SIZE=256kb -Wl,--stack-first
    # Small functions compress better, and an engine optimises only those that turn out to be hot. So neither LLVM nor
    # Binaryen may merge a function into its only caller.
    -Oz -Wl,-mllvm,-inline-threshold=-15000
    # The stack leaves the lowest addresses unused, so offsets can be folded into loads and stores. Engines ignore
    # alignment hints, and equal ones compress better.
    -sBINARYEN_EXTRA_PASSES=--low-memory-unused,--one-caller-inline-max-function-size=30,-Oz,--dealign
    # These spare a first build from compiling the C++ and graphics libraries.
    -sDEFAULT_TO_CXX=0 -sAUTO_NATIVE_LIBRARIES=0
    -Wno-version-check $<$<BOOL:${RR_PROFILE}>:--profiling-funcs>)
  return()
endif()

option(RR_FUZZ "Build each tests/fuzz/*_fuzz.c as a libFuzzer target (needs clang)" OFF)

find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
find_path(LIBDEFLATE_INCLUDE_DIR libdeflate.h REQUIRED)
find_library(LIBDEFLATE_LIBRARY deflate REQUIRED)

set(RR_SANITIZE -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_compile_options(${RR_FLAGS} ${RR_SANITIZE} -O1 -g -fno-omit-frame-pointer)
add_link_options(${RR_SANITIZE})
if(RR_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

add_library(rigreel STATIC ${RR_SOURCES})
target_include_directories(rigreel PUBLIC src)
target_include_directories(rigreel SYSTEM PUBLIC ${LIBDEFLATE_INCLUDE_DIR})
target_link_libraries(rigreel PUBLIC ZLIB::ZLIB EXPAT::EXPAT ${LIBDEFLATE_LIBRARY} m)

# Never linked: it is here so that clang-tidy finds a compile command for the exports.
if(RR_EXPORTS)
  add_library(rigreel_exports OBJECT EXCLUDE_FROM_ALL ${RR_EXPORTS})
  target_link_libraries(rigreel_exports PRIVATE rigreel)
  target_compile_options(rigreel_exports PRIVATE -Wno-unknown-attributes)
endif()

# Makes a program of each tests/<folder>/*_<suffix>.c with support*.c of the folder and tests/c, and names them in `programs`.
function(rr_add_programs folder suffix)
  file(GLOB mains CONFIGURE_DEPENDS tests/${folder}/*_${suffix}.c)
  file(GLOB support CONFIGURE_DEPENDS tests/c/support*.c tests/${folder}/support*.c)
  list(REMOVE_DUPLICATES support)
  set(libraries rigreel)
  if(support)
    add_library(${suffix}_support OBJECT ${support})
    target_link_libraries(${suffix}_support PRIVATE rigreel)
    list(PREPEND libraries ${suffix}_support)
  endif()
  set(names "")
  foreach(main IN LISTS mains)
    get_filename_component(name ${main} NAME_WE)
    add_executable(${name} ${main})
    target_link_libraries(${name} PRIVATE ${libraries})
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
