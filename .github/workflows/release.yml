# A tag such as v0.2.0 gives a draft release, with an archive for each platform.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  checks:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-24.04 }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm }
          - { platform: windows-x86_64, runner: ubuntu-24.04 }
          - { platform: macos-aarch64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - if: matrix.platform == 'windows-x86_64'
        run: |
          rustup target add x86_64-pc-windows-gnu
          sudo apt-get update
          sudo apt-get install -y gcc-mingw-w64-x86-64
      - run: make dist-${{ matrix.platform }}
      - uses: actions/upload-artifact@v6
        with:
          name: archive-${{ matrix.platform }}
          path: dist/

  # Each archive is unpacked and run on the system that it is for.
  bench:
    needs: build
    strategy:
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-24.04 }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm }
          - { platform: windows-x86_64, runner: windows-2025 }
          - { platform: macos-aarch64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    steps:
      - if: runner.os == 'Windows'
        run: |
          git config --global core.autocrlf false
          command -v make || choco install --yes make
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: archive-${{ matrix.platform }}
          path: dist/
      - run: make bench-${{ matrix.platform }}
      - uses: actions/upload-artifact@v6
        with:
          name: bench-${{ matrix.platform }}
          path: dist/*.bench

  publish:
    needs: [checks, bench]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/download-artifact@v7
        with:
          path: dist/
          merge-multiple: true
      - run: make signatures PLATFORMS="linux-x86_64 linux-aarch64 windows-x86_64 macos-aarch64"
      # The names match nothing, and the step fails, if the tag is not Cargo.toml's version.
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          stem=dist/jadoube-${GITHUB_REF_NAME#v}
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes \
            "$stem"-*.tar.gz "$stem"-*.zip
