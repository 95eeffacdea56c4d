#include <jemalloc/jemalloc.h>

// Few arenas, which give back what has lain unused for a poll or so, keep the process close to what it needs.
const char* malloc_conf =
    "narenas:2,dirty_decay_ms:5000"; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
