#pragma once

#include <QByteArrayList>
#include <QString>

/// Each parser that Highwater has of its own, with what must hold whatever it is given. The seeded property test
/// and libFuzzer both run these.
namespace hw::test {

struct Parser {
    struct Outcome {
        /// The input was understood, at least in part.
        bool accepted = false;
        /// The promise that it broke, if any.
        const char* broken = nullptr;
    };

    const char* name;
    Outcome (*run)(const QByteArray& input);
    /// Good inputs, to mutate.
    QByteArrayList seeds;
};

QList<Parser> allParsers();
/// Those among them that read servers' JSON and error messages, and stored records.
QList<Parser> replyParsers();
/// Those that read what a hub and its clients send each other.
QList<Parser> hubParsers();

} // namespace hw::test
