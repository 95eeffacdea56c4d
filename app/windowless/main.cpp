#include "app/commands/command_line.h"
#include "app/platform/platform.h"

#include <QByteArray>

#include <malloc.h>

int main(int argc, char** argv) {
    hw::app::platform::prepareProcess();
#ifdef __GLIBC__
    // No painting waits for the heap here, so all threads share one.
    mallopt(M_ARENA_MAX, 1);
#endif
    // librdkafka has each login mechanism that Highwater allows, yet it has Cyrus SASL load all its plugins.
    qputenv("SASL_PATH", "/dev/null");
    return hw::app::run(argc, argv, nullptr);
}
