#!/bin/sh
# Usage: run.sh [SYSTEM...]
# Tries the tracked files of this checkout on other systems than this one:
#   debian-12, debian-13, unstable   a minimal tree, in which a new user follows the README
#   old-tools                        this system, with the GDB and Python of Ubuntu 22.04
# The trees come from this system's own Debian source, or from MIRROR, with this system's own
# certificates, and its apt settings for proxies and dates. TESTS picks the tests that run there.
# Everything is removed afterward.
set -eu
cd "$(dirname "$0")/../.."

TESTS_OF_COMMANDS="tests/run tests/crashes tests/checking tests/debug tests/tracing tests/model \
    tests/heaps tests/threads tests/swapping tests/grading tests/assignments tests/changing \
    tests/course"

# Not /tmp, which may be in RAM, or forbid sudo.
work=$(mktemp -d "${TMPDIR:-/var/tmp}/cutaway-systems-XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
chmod 755 "$work"
packaging/make-archive.sh tried "$work"

own_mirror() {
    # shellcheck disable=SC2016 # apt fills it in
    apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Component: main' |
        grep -m 1 '/debian/*$'
}

try_in_tree() {
    mirror=${MIRROR:-$(own_mirror)} || true
    if [ -z "$mirror" ]; then
        echo "This system has no Debian source. Set MIRROR to the address of one." >&2
        return 1
    fi
    apt-config dump Acquire::http Acquire::https Acquire::Check-Valid-Until >"$work/apt.conf"
    # shellcheck disable=SC2016 # mmdebstrap gives each hook the tree as $1
    TMPDIR=$work mmdebstrap --quiet --variant=apt --include=make,sudo,passwd \
        --aptopt="$work/apt.conf" \
        --setup-hook='mkdir -p "$1/usr/local/share" &&
            find /usr/local/share -maxdepth 1 -name ca-certificates \
                -exec cp -r {} "$1/usr/local/share" ";"' \
        --customize-hook='chroot "$1" useradd --create-home student' \
        --customize-hook='echo "student ALL=(ALL) NOPASSWD: ALL" >"$1/etc/sudoers.d/student"' \
        --customize-hook='echo "127.0.0.1 localhost $(uname -n)" >"$1/etc/hosts"' \
        --customize-hook="upload '$work/cutaway-tried.tar.gz' /home/student/cutaway.tar.gz" \
        --customize-hook='chroot "$1" env -i /usr/sbin/runuser --login student --command \
            "tar xf cutaway.tar.gz && cd cutaway-tried && tests/systems/new-user.sh $TESTS" >&2' \
        "$1" /dev/null "$mirror"
}

# This GDB lacks XML, so some tests are skipped, which CI would refuse. This Capstone finds its
# library through CONDA_PREFIX.
try_old_tools() {
    if ! command -v micromamba >/dev/null; then
        echo "old-tools needs micromamba, to fetch them from conda-forge." >&2
        return 1
    fi
    micromamba create --quiet --yes --prefix "$work/old" --override-channels --channel conda-forge \
        gdb=12.1 python=3.10 pyelftools capstone pytest=6.2 pytest-xdist=2.5 selenium &&
        tools/install-packages.sh run test &&
        tar xf "$work/cutaway-tried.tar.gz" -C "$work" &&
        mkdir "$work/bin" && ln -s "$work/old/bin/gdb" "$work/bin/gdb" &&
        sed -i "s,^python=.*,python='$work/old/bin/python3'," "$work/cutaway-tried/cutaway" &&
        env -u CI PATH="$work/bin:$PATH" CONDA_PREFIX="$work/old" \
            make -C "$work/cutaway-tried" test PYTHON="$work/old/bin/python3" \
            TESTS="${TESTS:-$TESTS_OF_COMMANDS}"
}

[ $# -gt 0 ] || set -- debian-13 unstable old-tools
failed=
for system; do
    echo "=== $system"
    case $system in
    debian-12) try_in_tree bookworm ;;
    debian-13) try_in_tree trixie ;;
    unstable) try_in_tree unstable ;;
    old-tools) try_old_tools ;;
    *) echo "The systems are debian-12, debian-13, unstable and old-tools." >&2 && false ;;
    esac || failed="$failed $system"
done
[ -z "$failed" ] || { echo "These failed:$failed" >&2; exit 1; }
echo "These passed: $*"
