#pragma once

#include <QThreadStorage>

namespace hw {

/// A `T` for each thread, for use as a static variable. It stands in for a `thread_local` that has a destructor,
/// which MinGW runs after it has freed the object's memory.
template <class T>
class PerThread {
public:
    T& here() const { return m_storage->localData(); }

private:
    /// Never deleted, since a thread may end after the static variables have gone.
    QThreadStorage<T>* m_storage = new QThreadStorage<T>;
};

} // namespace hw
