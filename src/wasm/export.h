#ifndef RR_WASM_EXPORT_H
#define RR_WASM_EXPORT_H

// The build declares each of these under the same name in js/core/generated/exports.ts.
#define RR_EXPORT(type, name) __attribute__((export_name(#name))) type rr_wasm_##name

#endif
