#include "models/history/link_count.h"

#include <QDir>

#ifdef Q_OS_WIN
#include <qt_windows.h>
#else
#include <filesystem>
#endif

namespace hw {

quint64 hardLinkCount(const QString& path) {
#ifdef Q_OS_WIN
    // MinGW's std::filesystem says 1 of every file.
    const HANDLE file = CreateFileW(QDir::toNativeSeparators(path).toStdWString().c_str(), 0,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING,
                                    FILE_ATTRIBUTE_NORMAL, nullptr);
    if (file == INVALID_HANDLE_VALUE)
        return 0;
    BY_HANDLE_FILE_INFORMATION facts{};
    GetFileInformationByHandle(file, &facts);
    CloseHandle(file);
    return facts.nNumberOfLinks;
#else
    std::error_code error;
    const auto count = std::filesystem::hard_link_count(QFileInfo(path).filesystemFilePath(), error);
    return error ? 0 : count;
#endif
}

} // namespace hw
