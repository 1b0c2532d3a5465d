name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # An old C library, so that the binary runs on old and new systems.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-latest, target: x86_64-apple-darwin }
          # Static, so that it needs no Visual C++ runtime.
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe, flags: -Ctarget-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: judge${{ matrix.suffix }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the crate's version
        run: grep -qF "version = \"${GITHUB_REF_NAME#v}\"" <(head -n 3 judge/Cargo.toml)
      - run: rustup target add "$TARGET"
      - run: cargo build --locked --release -p judge --target "$TARGET"
      # The name and the layout are those of `package.metadata.binstall` in judge/Cargo.toml.
      - run: tar -czf "judge-$TARGET.tgz" LICENSE -C "target/$TARGET/release" "$BINARY"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: judge-*.tgz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes judge-*.tgz
        env:
          GH_TOKEN: ${{ github.token }}
