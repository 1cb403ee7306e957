# The targets expat, deflate and inflate: what src/archive uses of each library, built for WebAssembly.
set(RR_EXPAT_DIR "" CACHE PATH "The folder that holds expat's xmlparse.c")
set(RR_LIBDEFLATE_DIR "" CACHE PATH "The folder that holds libdeflate.h")
set(RR_ZLIB_DIR "" CACHE PATH "The folder that holds the sources of Emscripten's zlib port")
set(here ${CMAKE_CURRENT_LIST_DIR})

# src/archive/xml.c asks for no namespaces and sets none of these handlers, so each of these is always 0. A copy of the
# parser has that in its tests of them, which lets the compiler drop a quarter of expat.
set(handlers default comment processingInstruction externalEntityRef skippedEntity unknownEncoding xmlDecl
  startCdataSection endCdataSection startNamespaceDecl endNamespaceDecl)
list(JOIN handlers "|" handlers)
set(always_zero "parser->m_(${handlers})Handler|parser->m_ns|attId->prefix|da->id->prefix|nPrefixes")
file(READ ${RR_EXPAT_DIR}/xmlparse.c parser)
string(REGEX REPLACE "(if \\(!? ?)(${always_zero})(\\)| &&)" "\\10\\4" parser "${parser}")
file(WRITE ${PROJECT_BINARY_DIR}/xmlparse_trimmed.c "${parser}")

# The trimmed files name some of expat's internals, so a release that has changed those is built whole.
set(expat_sources ${here}/expat_parser.c ${here}/expat_utf8.c)
execute_process(
  COMMAND ${CMAKE_C_COMPILER} -std=c11 -fsyntax-only -Werror=implicit-function-declaration -D_DEFAULT_SOURCE
    -I${here} -isystem ${PROJECT_BINARY_DIR} -isystem ${RR_EXPAT_DIR} ${expat_sources}
  RESULT_VARIABLE cannot_trim_expat OUTPUT_QUIET ERROR_QUIET)
if(cannot_trim_expat)
  message(WARNING "This expat is built whole, which adds some kilobytes")
  set(expat_sources ${RR_EXPAT_DIR}/xmlparse.c ${RR_EXPAT_DIR}/xmlrole.c ${RR_EXPAT_DIR}/xmltok.c)
endif()
add_library(expat STATIC ${expat_sources})
target_include_directories(expat SYSTEM PUBLIC ${RR_EXPAT_DIR} PRIVATE ${PROJECT_BINARY_DIR})
target_include_directories(expat PRIVATE ${here})
target_compile_definitions(expat PRIVATE _DEFAULT_SOURCE)
# Plain tags, which are nearly all of a recording, never reach it.
target_compile_options(expat PRIVATE ${RR_SMALL})

set(libdeflate_sources deflate_decompress.c utils.c zlib_decompress.c)
list(TRANSFORM libdeflate_sources PREPEND ${RR_LIBDEFLATE_DIR}/lib/)
add_library(deflate STATIC ${libdeflate_sources})
target_include_directories(deflate SYSTEM PUBLIC ${RR_LIBDEFLATE_DIR})

# These take the place of the port's own objects, which are built for speed and for gzip. Only the largest documents are
# streamed, and only raw.
set(zlib_sources inffast.c inflate.c inftrees.c)
list(TRANSFORM zlib_sources PREPEND ${RR_ZLIB_DIR}/)
add_library(inflate OBJECT ${zlib_sources} ${here}/zlib_checksum.c)
target_include_directories(inflate SYSTEM PRIVATE ${RR_ZLIB_DIR})
target_compile_definitions(inflate PRIVATE NO_GZIP BUILDFIXED)
target_compile_options(inflate PRIVATE ${RR_SMALL} -Wno-deprecated-non-prototype)
