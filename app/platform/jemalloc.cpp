#include <jemalloc/jemalloc.h>

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
const char* malloc_conf =
    // Few arenas keep the process close to what it needs. They give back what is free, but only once a poll's
    // later stages have had the chance to use it again.
    "narenas:2,dirty_decay_ms:1500,"
    // Giving it back takes milliseconds, which the window's thread must not spend.
    "background_thread:true,max_background_threads:1,"
    // Each thread keeps freed blocks of every size, and most threads then sleep. So each keeps few of the larger.
    "tcache_nslots_small_min:2,lg_tcache_nslots_mul:-1,"
    // For each clip in a 4K window Qt asks for 35 kB of zeros. Above this size they cost a system call and faults.
    "tcache_max:40960,tcache_nslots_large:2";
