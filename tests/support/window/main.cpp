#include "tests/support/suite.h"

#include <QApplication>

int main(int argc, char** argv) {
    return hw::test::runSuite(argc, argv, [](int& count, char** arguments) -> std::unique_ptr<QCoreApplication> {
        return std::make_unique<QApplication>(count, arguments);
    });
}
