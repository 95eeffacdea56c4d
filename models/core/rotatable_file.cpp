#include "models/core/rotatable_file.h"

#include <QDir>
#include <QFile>

#ifdef Q_OS_WIN
#include <fcntl.h>
#include <io.h>
#include <qt_windows.h>
#endif

namespace hw {

Result<void> openRotatable(QFile& file, const QString& path) {
    constexpr auto mode = QIODevice::ReadOnly | QIODevice::Unbuffered;
#ifdef Q_OS_WIN
    const HANDLE handle = CreateFileW(QDir::toNativeSeparators(path).toStdWString().c_str(), GENERIC_READ,
                                      FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                      OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (handle == INVALID_HANDLE_VALUE)
        return invalid(qt_error_string());
    const int descriptor = _open_osfhandle(reinterpret_cast<intptr_t>(handle), _O_RDONLY | _O_BINARY);
    if (descriptor < 0) {
        CloseHandle(handle);
        return invalid("too many files are open");
    }
    const bool opened = file.open(descriptor, mode, QFile::AutoCloseHandle);
#else
    file.setFileName(path);
    const bool opened = file.open(mode);
#endif
    if (!opened)
        return invalid(file.errorString());
    return {};
}

} // namespace hw
