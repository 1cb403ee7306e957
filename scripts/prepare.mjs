// Builds in the clone that npm makes to install from a git URL. The hook is `postprepare`, because npm counts a
// `prepare` as an install script even in a tarball, and does not run `prepack` for a git URL.

// npm sets this in such a clone only. In a checkout, `npm ci` runs the hook too, and should not build.
if (process.env._PACOTE_NO_PREPARE_) await import("./build.mjs");
