#pragma once

#include <QByteArray>

#include <optional>
#include <variant>
#include <vector>

/// One series' samples within one block, packed into bits. docs/developers/history-format.md has the layout.
namespace hw::chunk {

struct Entry {
    /// Which of the block's polls it is from. Each entry's is greater than the one before.
    quint32 index = 0;
    bool afterGap = false;
    std::variant<qint64, double> value;

    double number() const {
        return std::visit([](auto each) { return static_cast<double>(each); }, value);
    }
};

/// What writer and reader both know after each entry, and from which they predict the next.
struct Context {
    /// Doubles that are whole numbers or thousandths are packed as integers, which takes far fewer bits.
    enum class Mode : std::uint8_t { Integer, Whole, Thousandths, Float };

    Mode mode = Mode::Integer;
    quint64 nextIndex = 0;
    quint64 previous = 0;
    quint64 step = 0;
    /// The run of bits in which the last difference was written.
    std::uint8_t shift = 0;
    std::uint8_t width = 0;
};

class Writer {
public:
    void append(const Entry& entry);
    QByteArray bytes() const;
    qsizetype size() const { return static_cast<qsizetype>(m_bytes.size()); }
    bool isEmpty() const { return m_bytes.empty(); }

private:
    void put(quint64 bits, int count);

    std::vector<std::uint8_t> m_bytes;
    std::uint8_t m_spareBits = 0;
    Context m_context;
};

inline constexpr size_t mostEntries = 2'000'000;

/// Gives the entries whose index is below `limit`, up to `mostEntries` of them. Damaged bytes give wrong or fewer
/// entries, and nothing worse.
class Reader {
public:
    Reader(QByteArray bytes, quint64 limit);

    /// Nothing at the end, after which it must not be asked again.
    std::optional<Entry> next();

private:
    /// Which kind of item comes next: the count of its leading ones, up to three.
    int takeKind();
    /// Reads the item that skips polls, marks a gap or changes the mode. Returns whether it marks a gap.
    bool takeJump();
    quint64 take(int count);
    /// At most 57 bits, which is as many as `peek` is sure to have.
    quint64 takeFew(int count);
    quint64 peek() const;

    QByteArray m_bytes;
    quint64 m_limit;
    /// In bits.
    qsizetype m_end;
    qsizetype m_at = 0;
    size_t m_entries = 0;
    Context m_context;
};

/// All that a Reader gives.
std::vector<Entry> read(const QByteArray& bytes, quint64 limit);

} // namespace hw::chunk
