#pragma once

#include <memory>

namespace hw {

/// A value that never changes and is held in several places, so that a copy costs one count. It is never null.
template <class T>
class Shared {
public:
    Shared() = default;
    explicit Shared(std::shared_ptr<const T> value) : m_value(std::move(value)) {}

    const T& operator*() const {
        static const T empty{};
        return m_value ? *m_value : empty;
    }
    const T* operator->() const { return &**this; }
    bool operator==(const Shared& other) const { return m_value == other.m_value || **this == *other; }

private:
    std::shared_ptr<const T> m_value;
};

} // namespace hw
