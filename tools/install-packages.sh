#!/bin/sh
# Usage: install-packages.sh NEED...
# Installs the packages of packages.txt that are missing for each NEED: run, test or lint.
# Where there is no apt-get, it names the missing tools instead.
set -eu

needs=" $* "
missing=
while read -r package need proof job; do
    case $package in \#*) continue ;; esac
    case $needs in *" $need "*) ;; *) continue ;; esac
    # Only a PC's own gdb understands i386.
    if [ "$package" = gdb ] && ! uname -m | grep -qE 'x86_64|i.86'; then
        package=gdb-multiarch proof=gdb-multiarch
    fi
    if [ ! -e "/$proof" ] && ! command -v "$proof" >/dev/null; then
        [ -n "$missing" ] || echo "These are missing:"
        printf '  %-22s %s %s\n' "$package" "${proof##*/}" "$job"
        missing="$missing $package"
    fi
done <"$(dirname "$0")/packages.txt"

[ -n "$missing" ] || exit 0
if ! command -v apt-get >/dev/null; then
    echo "The names on the left are Debian's. Install your system's own, then run plain \`make\`." >&2
    exit 1
fi
as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
echo "Installing them with: ${as_root:+$as_root }apt-get install$missing"
$as_root apt-get update -qq
# shellcheck disable=SC2086 # one word a package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends $missing
