#include "app/commands/command_line.h"
#include "app/commands/window/window.h"
#include "app/platform/platform.h"

int main(int argc, char** argv) {
    hw::app::platform::prepareProcess();
    return hw::app::run(argc, argv, hw::app::runWindow);
}
