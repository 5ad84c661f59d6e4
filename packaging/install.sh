#!/bin/sh
# Usage: PREFIX=... [DESTDIR=...] PYTHON=... install.sh install|uninstall
# Run from a built checkout. PREFIX/lib/cutaway is laid out as the checkout is, so the command
# finds its files, and GDB the kernel's source, in the same way in both. The links to it are
# relative, so the whole prefix may be moved.
set -eu
umask 022

case $PREFIX in
\~/*) PREFIX=$HOME/${PREFIX#\~/} ;; # zsh and dash leave the ~ of PREFIX=~/.local alone
/*) ;;
*) PREFIX=$PWD/$PREFIX ;;
esac
top=${DESTDIR:-}$PREFIX
home=$top/lib/cutaway
man=$top/share/man/man1/cutaway.1
bash=$top/share/bash-completion/completions/cutaway
zsh=$top/share/zsh/site-functions/_cutaway

if [ -e "$home" ] && [ ! -e "$home/.installed" ]; then
    echo "$home is not an installed Cutaway, so it is left alone. Choose another PREFIX." >&2
    exit 1
fi
if [ "$1" = install ] && ! { mkdir -p "$top/lib" 2>/dev/null && [ -w "$top/lib" ]; }; then
    echo "Cannot write to $top. Use sudo, or: make install PREFIX=~/.local" >&2
    exit 1
fi
rm -rf "$home" "$top/bin/cutaway" "$top/share/doc/cutaway" "$man" "$bash" "$zsh"
[ "$1" = install ] || exit 0

mkdir -p "$home" "$top/bin" "$top/share/doc"
touch "$home/.installed"
cp -R --parents cutaway LICENSE docs boot mm kernel lib user iso tools \
    build/kernel.elf build/kernel-checked.elf build/initrd.cpio build/heap build/check \
    build/root "$home"
# A student's tree is made from these too, and grading compiles only what the student has changed.
cp -R --parents assignments Makefile packaging/packaging.mk .gitignore .clang-format .vscode \
    compile_flags.txt build/kernel-checked build/kernel/*.h "$home"
[ ! -e build/cutaway.iso ] || cp build/cutaway.iso "$home/build"
find "$home" -name __pycache__ -prune -exec rm -r {} +
rm -r "$home/tools/describe" "$home"/tools/check_*.py
# Its users cannot write here, and would otherwise compile the Python again on every run.
"$PYTHON" -I -m compileall -q -s "${DESTDIR:-}" -p / "$home/tools/cutaway"
chmod -R u+w,go=u-w "$home"

ln -s ../lib/cutaway/cutaway "$top/bin/cutaway"
ln -s ../../lib/cutaway/docs "$top/share/doc/cutaway"
describe() {
    mkdir -p "$(dirname "$2")"
    PYTHONPATH=tools "$PYTHON" -B -m describe "$1" >"$2"
}
describe man "$man"
describe bash "$bash"
describe zsh "$zsh"
echo "Installed $top/bin/cutaway"
