# shellcheck shell=bash disable=SC2034
# What every check of the Linux installers starts with: how to report, and where they are.
# shellcheck source=packaging/checks/reporting.sh
source "$(dirname "${BASH_SOURCE[0]}")/reporting.sh"
build=$root/build/release
# shellcheck source=packaging/facts.sh
source "$root/packaging/facts.sh"
deb=$root/build/dist/highwater_${version}_$(dpkg --print-architecture).deb
bundle=highwater-$version-linux-$(uname -m)
tarball=$root/build/dist/$bundle.tar.gz
