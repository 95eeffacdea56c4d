#include "app/commands/command_line.h"
#include "app/platform/platform.h"

#include <QByteArray>

#include <malloc.h>

int main(int argc, char** argv) {
    hw::app::platform::prepareProcess();
#ifdef __GLIBC__
    // No painting waits for the heap here. So all threads share one, and it gives back what it does not need.
    mallopt(M_ARENA_MAX, 1);
    // That is just above a read from a socket, which would be slow in new pages each time.
    mallopt(M_MMAP_THRESHOLD, 288 * 1024);
    mallopt(M_TRIM_THRESHOLD, 288 * 1024);
#endif
    // librdkafka has each login mechanism that Highwater allows, yet it has Cyrus SASL load all its plugins.
    qputenv("SASL_PATH", "/dev/null");
    return hw::app::run(argc, argv, nullptr);
}
