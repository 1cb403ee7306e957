// The system that the C library finds under it: no environment, console, clock or source of entropy. Each of these
// would otherwise be an import of the module, whose only import is its memory. The linker drops those that nothing
// calls.
#include <stdlib.h>
#include <wasi/api.h>

// NOLINTBEGIN: the names are the C library's own.
void emscripten_notify_memory_growth(size_t memory_index) {}

char *getenv(const char *name) { return NULL; }

// expat asks for these only when its caller has set no hash salt.
__wasi_errno_t __wasi_random_get(uint8_t *bytes, __wasi_size_t size) { return __WASI_ERRNO_NOSYS; }

__wasi_errno_t __wasi_clock_time_get(__wasi_clockid_t clock, __wasi_timestamp_t precision, __wasi_timestamp_t *time) {
  *time = 0;
  return __WASI_ERRNO_SUCCESS;
}

__wasi_errno_t __wasi_fd_write(__wasi_fd_t file, const __wasi_ciovec_t *parts, size_t count, __wasi_size_t *written) {
  return __WASI_ERRNO_BADF;
}

__wasi_errno_t __wasi_fd_seek(__wasi_fd_t file, __wasi_filedelta_t offset, __wasi_whence_t from,
                              __wasi_filesize_t *position) {
  return __WASI_ERRNO_BADF;
}

__wasi_errno_t __wasi_fd_close(__wasi_fd_t file) { return __WASI_ERRNO_BADF; }

_Noreturn void __wasi_proc_exit(__wasi_exitcode_t status) { __builtin_trap(); }
// NOLINTEND
