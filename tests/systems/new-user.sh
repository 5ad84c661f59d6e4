#!/bin/sh
# The README's two commands, from a fresh copy. Between them, while only the packages for running
# are installed, it tries the main job. NO_PASCAL=1 is for a system without Free Pascal for i386.
# The arguments, if there are any, pick the tests.
set -eu
exec </dev/null
log=$(mktemp)

# Usage: expect STATUS TEXT COMMAND...
expect() {
    wanted=$1 text=$2 status=0
    shift 2
    "$@" >"$log" 2>&1 || status=$?
    if [ "$status" != "$wanted" ] || ! grep -qF -- "$text" "$log"; then
        tail -n 60 "$log"
        echo "FAILED: $*: the status is $status; wanted $wanted, and the text: $text"
        exit 1
    fi
    echo "ok: $*"
}

expect 0 'cutaway: exit 0' make run
expect 0 'runs on the kernel' ./cutaway doctor
expect 139 'node->next = head;        node = NULL' ./cutaway run docs/insert.c
expect 0 'blocks in use' ./cutaway debug --batch --ex 'break drop_second' --ex continue --ex heap \
    docs/list.c
expect 0 'steps to build/list.html' ./cutaway trace docs/list.c -o build/list.html
[ -n "${NO_PASCAL:-}" ] || expect 0 'Now x = 10 and y = 2.5' ./cutaway lesson pascal
make test TESTS="$*"
