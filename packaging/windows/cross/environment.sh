# shellcheck shell=bash disable=SC2154
# Tells the windows-cross preset and its toolchain file where the libraries are. It follows libraries.sh.
export HIGHWATER_WINDOWS_LIBRARIES=$cache/windows
# moc and rcc run on this machine, and must be of the same version as the pinned Qt.
host_qt_version=6.8.2
export HIGHWATER_HOST_QT=$cache/qt-$host_qt_version
