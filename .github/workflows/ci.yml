name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # `cargo install --git` cannot read a shallow clone
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: brew install fish go kotlin parallel pypy3
      - run: cargo run -p judge -- bingo
      # With CI set, a test fails where it would skip for a missing compiler.
      - run: env -u CI cargo test

  windows:
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo run -p judge -- bingo
      - run: cargo run -p judge -- doctor
      - run: cargo test -p judge --test systems
      - run: cargo test -p judge --bin judge sys::os
