#!/bin/sh
# Usage: install-packages.sh NEED...
# Installs the packages of packages.txt that are missing for each NEED: run, test or lint.
# Where there is no apt-get, it names the missing tools instead.
set -eu

has() {
    command -v "$1" >/dev/null
}

is_pc() {
    uname -m | grep -qE 'x86_64|i.86'
}

needs=" $* "
missing=
lacks_command=
while read -r package need proof job; do
    case $package in \#*) continue ;; esac
    case $needs in *" $need "*) ;; *) continue ;; esac
    # Only a PC's own gdb understands i386, and only a PC's packages include GRUB for a PC.
    if ! is_pc; then
        case $package in
        gdb) package=gdb-multiarch proof=gdb-multiarch ;;
        grub-pc-bin) package=grub-pc-bin:i386 ;;
        esac
    fi
    case $proof in
    /*) [ ! -e "$proof" ] || continue ;;
    *) if has "$proof"; then continue; else lacks_command=yes; fi ;;
    esac
    [ -n "$missing" ] || echo "These are missing:"
    printf '  %-22s %s %s\n' "$package" "${proof##*/}" "$job"
    missing="$missing $package"
done <"$(dirname "$0")/packages.txt"
[ -n "$missing" ] || exit 0

if ! has apt-get; then
    if [ -z "$lacks_command" ]; then
        echo "They are not where Debian keeps them. Going on, in case this system has them elsewhere."
        exit 0
    fi
    echo "The names on the left are Debian's. Install your system's packages of the same tools," \
        "or use the container: see docs/installing.md." >&2
    exit 1
fi

as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
if [ -n "$as_root" ] && ! has sudo; then
    echo "There is no sudo here. As root, run: $0 $*" >&2
    exit 1
fi
echo "Installing them with: ${as_root:+$as_root }apt-get install$missing"
case $missing in *:i386*)
    echo "That needs: ${as_root:+$as_root }dpkg --add-architecture i386"
    $as_root dpkg --add-architecture i386
    ;;
esac
# An unrelated source may fail to update; whether that matters shows in the next step.
$as_root apt-get update -qq || true
# shellcheck disable=SC2086 # one word a package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -q --yes --no-install-recommends $missing
