#!/bin/sh
# Usage: make-archive.sh VERSION DIRECTORY
# Packs the source of the current directory as DIRECTORY/cutaway-VERSION.tar.gz.
set -eu

names=$(mktemp)
trap 'rm -f "$names"' EXIT
if [ -e .git ]; then
    git ls-files -z >"$names"
else # this is itself an unpacked archive
    find . -path ./build -prune -o -name __pycache__ -prune -o ! -type d -printf '%P\0' >"$names"
fi
LC_ALL=C sort -z "$names" |
    tar --create --gzip --file "$2/cutaway-$1.tar.gz" --transform "s,^,cutaway-$1/,S" \
        --owner=0 --group=0 --numeric-owner --mode=go=u-w --null --files-from -
