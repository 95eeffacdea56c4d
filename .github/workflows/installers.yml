name: Installers

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

env:
  HIGHWATER_HOMEPAGE: ${{ github.server_url }}/${{ github.repository }}
  HIGHWATER_CONTACT: ${{ vars.HIGHWATER_CONTACT }}

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    # The oldest supported system, so that the tarball runs on the most. The clean roots need mount and chroot.
    container:
      image: debian:12
      options: --privileged
    env:
      APPIMAGE_EXTRACT_AND_RUN: 1
    steps:
      - name: Install git and curl
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends git curl ca-certificates
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5
      - run: ./dev test
      - name: Fetch appimagetool
        run: |
          curl --fail --location --retry 3 --output /usr/local/bin/appimagetool \
            https://github.com/AppImage/appimagetool/releases/download/1.9.0/appimagetool-x86_64.AppImage
          chmod +x /usr/local/bin/appimagetool
      - name: Package, install into clean roots, and run
        run: ./dev package --check metadata completion foreign roots
      - name: Run the AppImage
        run: packaging/checks/demo build/dist/*.AppImage
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: build/dist/highwater*
          if-no-files-found: error

  clang:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container: debian:12
    steps:
      - uses: actions/checkout@v5
      - name: Compile with Clang, warnings as errors, and test
        run: |
          source .ci/packages.sh
          need build clang
          cmake --preset clang
          cmake --build --preset clang
          ctest --test-dir build/clang --label-exclude live --output-on-failure --no-tests=error

  macos:
    runs-on: macos-15
    timeout-minutes: 360
    env:
      HAS_CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE != '' && github.ref_type == 'tag' }}
    steps:
      - uses: actions/checkout@v5
      - run: brew install autoconf autoconf-archive automake libtool ninja
      - uses: ./.github/actions/vcpkg
        with:
          preset: macos
      - name: Test
        run: |
          cmake --build --preset macos --target unit_tests ui_tests
          ctest --test-dir build/macos --label-exclude live --output-on-failure --no-tests=error
      - name: Unlock the signing credentials
        if: env.HAS_CERTIFICATE == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          NOTARY_APPLE_ID: ${{ secrets.MACOS_NOTARY_APPLE_ID }}
          NOTARY_TEAM_ID: ${{ secrets.MACOS_NOTARY_TEAM_ID }}
          NOTARY_PASSWORD: ${{ secrets.MACOS_NOTARY_PASSWORD }}
        run: .github/scripts/macos-keychain
      - run: ./dev package
      - name: Install and run
        run: |
          hdiutil attach -nobrowse -readonly -mountpoint "$RUNNER_TEMP/image" build/dist/*.dmg
          ditto "$RUNNER_TEMP/image/Highwater.app" /Applications/Highwater.app
          # A library that the bundle lacks must not be found here.
          mv build/macos build/hidden
          codesign --verify --deep --strict /Applications/Highwater.app
          packaging/checks/demo /Applications/Highwater.app/Contents/MacOS/highwater
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build/dist/highwater*
          if-no-files-found: error

  windows:
    runs-on: windows-2025
    timeout-minutes: 360
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: choco install nsis --yes --no-progress
      - uses: ilammy/msvc-dev-cmd@v1
      - uses: ./.github/actions/vcpkg
        with:
          preset: windows
      - name: Test
        run: |
          cmake --build --preset windows --target unit_tests ui_tests
          installed=$PWD/build/windows/vcpkg_installed/x64-windows-release
          PATH=$installed/bin:$PATH QT_PLUGIN_PATH=$(cygpath --windows "$installed/Qt6/plugins") \
            ctest --test-dir build/windows --label-exclude live --output-on-failure --no-tests=error
      - run: ./dev package
      - name: Install
        shell: pwsh
        run: |
          Start-Process -Wait (Get-Item build/dist/*.exe).FullName /S
          $opens = Get-ItemPropertyValue 'HKLM:\Software\Classes\Highwater.Incident\shell\open\command' '(default)'
          if ($opens -notlike '*highwater.exe*') { throw "incident files open with $opens" }
      - name: Run
        run: |
          # A DLL that the installer lacks must not be found here.
          mv build/windows build/hidden
          packaging/checks/demo "/c/Program Files/Highwater/bin/highwater.com"
          packaging/checks/demo "/c/Program Files/Highwater/bin/highwater.exe"
      - name: Uninstall
        shell: pwsh
        run: |
          Start-Process -Wait "$env:ProgramFiles\Highwater\Uninstall.exe" /S
          foreach ($left in "$env:ProgramFiles\Highwater\bin", 'HKLM:\Software\Classes\.highwater') {
            if (Test-Path $left) { throw "$left is still there" }
          }
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: build/dist/highwater*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [linux, clang, macos, windows]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Attach the installers and their checksums
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.ref_name }}
        run: |
          if [[ ! -f highwater_${TAG#v}_amd64.deb ]]; then
            echo "The tag $TAG is not the version in CMakeLists.txt." >&2
            exit 1
          fi
          sha256sum highwater* >SHA256SUMS
          gh release view "$TAG" >/dev/null || gh release create "$TAG" --verify-tag --title "Highwater ${TAG#v}" --generate-notes
          gh release upload "$TAG" --clobber highwater* SHA256SUMS
