#!/bin/sh
# Usage: install-packages.sh NEED...
# Installs the packages of packages.txt that are missing for each NEED: run, test, pages (the
# browsers and npm, which some tests need), lint or systems.
# Where there is no apt-get, it names the missing tools instead.
set -eu

has() {
    command -v "$1" >/dev/null
}

is_pc() {
    uname -m | grep -qE 'x86_64|i.86'
}

is_offered() {
    LC_ALL=C apt-cache policy "$1" | grep -q 'Candidate: [0-9]'
}

is_for_running() {
    grep -q "^${1%-multiarch}  *run " "$(dirname "$0")/packages.txt"
}

needs=" $* "
case $needs in *" run "*) is_pc && needs="$needs iso " || needs="$needs iso no-pc " ;; esac

missing=
essential=
lacks_command=
while read -r package need proof job; do
    case $package in \#*) continue ;; esac
    case $needs in *" $need "*) ;; *) continue ;; esac
    # Only a PC's own gdb understands i386. Only a PC can install GRUB for a PC: elsewhere,
    # `cutaway iso` fetches it into the cache.
    if [ "$package" = gdb ] && { ! is_pc || has gdb-multiarch; }; then
        package=gdb-multiarch proof=gdb-multiarch
    fi
    [ "$package" != grub-pc-bin ] || is_pc || continue
    case $proof in
    /*) [ ! -e "$proof" ] || continue ;;
    *) ! has "$proof" || continue ;;
    esac
    [ -n "$missing" ] || echo "These are missing:"
    printf '  %-22s %s %s\n' "$package" "${proof##*/}" "$job"
    missing="$missing $package"
    case $need in iso | no-pc) continue ;; esac
    essential=yes
    case $proof in /*) ;; *) lacks_command=yes ;; esac
done <"$(dirname "$0")/packages.txt"

as_root=
[ "$(id -u)" = 0 ] || as_root=sudo

# Ubuntu 22.04's pyelftools cannot read the DWARF 5 that its own gcc writes.
renew_pyelftools() {
    set -- /usr/lib/python3/dist-packages/pyelftools-0.2[0-8]*
    if [ ! -e "$1" ] || [ -e /usr/local/lib/python3.10/dist-packages/elftools ]; then
        return 0
    fi
    echo "This system's pyelftools is too old, so pip installs a newer one."
    { $as_root apt-get install -q --yes --no-install-recommends python3-pip &&
        $as_root /usr/bin/python3 -m pip install --quiet 'pyelftools>=0.29'; } ||
        echo "Going on without it. Crash reports will have no lines or values."
}

[ -n "$missing" ] || { renew_pyelftools && exit 0; }

give_up() {
    [ -n "$essential" ] || { echo "Going on without them."; exit 0; }
    exit "$1"
}

if ! has apt-get; then
    if [ -z "$lacks_command" ]; then
        echo "Going on, since they are optional or this system may have them elsewhere."
        exit 0
    fi
    echo "The names on the left are Debian's. Install your system's packages of the same tools," \
        "or use the container: see docs/installing.md." >&2
    exit 1
fi

if [ -n "$as_root" ] && ! has sudo; then
    echo "There is no sudo here. As root, run: $0 $*" >&2
    give_up 1
fi
echo "Installing them with: ${as_root:+$as_root }apt-get install$missing"
# An unrelated source may fail to update; whether that matters shows in the next step.
$as_root apt-get update -qq || true
offered=
for package in $missing; do
    # Ubuntu has Chromium only as a snap, for one. The tests that need it are then skipped.
    if is_offered "$package" || is_for_running "$package"; then
        offered="$offered $package"
    else
        echo "This system does not offer $package. Going on without it."
    fi
done
[ -n "$offered" ] || exit 0
# shellcheck disable=SC2086 # one word a package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -q --yes --no-install-recommends $offered ||
    give_up $?
renew_pyelftools
