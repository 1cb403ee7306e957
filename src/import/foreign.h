#ifndef RR_IMPORT_FOREIGN_H
#define RR_IMPORT_FOREIGN_H

#include "base/error.h"

#define RR_NEEDS_FULL_MODULE "needs the full module, rigreel.wasm, in place of rigreel-fbx.wasm"

// Fails, saying what a file that no reader takes seems to be.
RR_NODISCARD bool rr_refuse_foreign(rr_bytes input, rr_error *error);

#endif
