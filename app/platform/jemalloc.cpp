#include <jemalloc/jemalloc.h>

// Few arenas, which give back within two seconds what is no longer used, keep the process close to what it needs.
const char* malloc_conf =
    "narenas:2,dirty_decay_ms:2000"; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
