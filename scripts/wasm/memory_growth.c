// Emscripten's allocator calls this after it grows the memory. Left undefined, it would be the module's only imported
// function. It is weak so that src/wasm may define its own.
__attribute__((weak)) void emscripten_notify_memory_growth(unsigned long memory_index) { (void)memory_index; }
