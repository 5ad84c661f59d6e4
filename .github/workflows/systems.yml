# The systems that `make test-systems` cannot build from Debian's sources.
name: Systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  ubuntu:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-22.04, ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      # With CI set, a skipped test fails, and Ubuntu lacks most i386 packages.
      - name: Follow the README
        run: env -u CI NO_PASCAL=1 tests/systems/new-user.sh

  container:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: docker build -t cutaway .
      - name: Explain a crash, and take the Pascal lesson
        run: |
          in_container() { docker run --rm --user "$(id -u)" -v "$PWD:/src" cutaway "$@"; }
          in_container doctor
          in_container run --json report.json docs/insert.c || true
          jq --exit-status '.fault.cause == "null-pointer" and .fault.line == 12' report.json
          in_container lesson pascal
