# The targets rigreel and rigreel-fbx, which make the WebAssembly modules of those names.
option(RR_PROFILE "Keep function names in the WebAssembly" OFF)

# The kernels and libdeflate are built for speed. Of the rest, only the loops are slower when built for the least size.
set(loops src/archive/adler.c src/archive/crc.c src/e3d/geometry.c src/raw3d/keys.c)
# These stages measure the same at -Os as at -O3.
list(APPEND loops src/play/mix/bake.c src/play/mix/blend.c src/play/mix/motion.c src/play/mix/root_motion.c
  src/play/mix/mix.c src/play/read/query.c src/play/retarget/floor.c src/play/sample/rigid.c)
set(kernels ${RR_SOURCES})
list(FILTER kernels INCLUDE REGEX "/src/play/")
list(FILTER kernels EXCLUDE REGEX "/(events|formulas|layer_stacks|listing|scope|steer)\\.c$")
set(small_sources ${RR_SOURCES} ${RR_EXPORTS} ${zlib_sources} ${CMAKE_CURRENT_LIST_DIR}/platform.c)
list(REMOVE_ITEM small_sources ${kernels})
set_property(SOURCE ${small_sources} PROPERTY COMPILE_OPTIONS -Oz -flto)
set_property(SOURCE ${loops} PROPERTY COMPILE_OPTIONS -Os)
set_property(SOURCE ${CMAKE_CURRENT_LIST_DIR}/platform.c APPEND PROPERTY COMPILE_OPTIONS -Wno-unused-parameter)

# Only src/import knows which readers there are, so all else is compiled once. The linker drops what no reader uses.
set(import_sources ${RR_SOURCES})
list(FILTER import_sources INCLUDE REGEX "/src/import/")
set(common_sources ${RR_SOURCES} ${RR_EXPORTS} ${CMAKE_CURRENT_LIST_DIR}/platform.c)
list(REMOVE_ITEM common_sources ${import_sources})
add_library(common OBJECT ${common_sources})
target_link_libraries(common PUBLIC libraries)

foreach(module IN ITEMS rigreel rigreel-fbx)
  add_executable(${module} ${import_sources})
  set_target_properties(${module} PROPERTIES SUFFIX .wasm)
  target_link_libraries(${module} PRIVATE common)
  target_link_options(${module} PRIVATE
    -Oz -msimd128 -mbulk-memory -mnontrapping-fptoint
    --no-entry -sSTANDALONE_WASM -sFILESYSTEM=0 -sSUPPORT_LONGJMP=0
    -sIMPORTED_MEMORY -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=384kb -sMAXIMUM_MEMORY=4gb -sABORTING_MALLOC=0 -sMALLOC=emmalloc
    # With the stack first, an overflow traps and cannot overwrite data.
    -sSTACK_SIZE=256kb -Wl,--stack-first
    # An engine optimises only the functions that turn out to be hot. With each merged into its only caller, a first
    # load takes a third more processor time.
    -Wl,-mllvm,-inline-threshold=-15000 -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=30,-Oz
    # These spare a first build from compiling the C++ and graphics libraries.
    -sDEFAULT_TO_CXX=0 -sAUTO_NATIVE_LIBRARIES=0
    -Wno-version-check $<$<BOOL:${RR_PROFILE}>:--profiling-funcs>)
endforeach()
target_compile_definitions(rigreel-fbx PRIVATE RR_FBX_ONLY)
