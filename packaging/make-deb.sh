#!/bin/sh
# Usage: PYTHON=... make-deb.sh VERSION DIRECTORY
# Packs the built checkout as DIRECTORY/cutaway_VERSION_all.deb. It is for "all" architectures
# because its binaries run on the emulated machine, not on the host.
set -eu
umask 022

tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
chmod 755 "$tree"
PREFIX=/usr DESTDIR=$tree packaging/install.sh install >/dev/null

# As Debian wants it: Python is compiled on the user's machine, and the rest lies in these places.
find "$tree" -name __pycache__ -prune -exec rm -r {} +
share=$tree/usr/share
gzip -9n "$share/man/man1/cutaway.1"
mv "$share/zsh/site-functions" "$share/zsh/vendor-completions"
rm "$share/doc/cutaway"
mkdir "$share/doc/cutaway" "$tree/DEBIAN"
ln -s ../../../lib/cutaway/docs "$share/doc/cutaway/manual"
cat LICENSE - >"$share/doc/cutaway/copyright" <<EOF

The images and build/root in /usr/lib/cutaway also hold unchanged parts of Debian's glibc (LGPL),
libgcc (GPL with the runtime exception), GRUB (GPL) and, in the Pascal lesson, Free Pascal's
runtime (LGPL with a linking exception). Their licences are in /usr/share/common-licenses, and
their source is that of the distribution's packages.
EOF

packages_for() {
    awk -v need="$1" '$2 == need { printf "%s%s", comma, $1; comma = ", " }' tools/packages.txt
}
cat >"$tree/DEBIAN/control" <<EOF
Package: cutaway
Version: $1
Architecture: all
Maintainer: ${MAINTAINER:-The Cutaway authors <cutaway@example.invalid>}
Section: education
Priority: optional
Installed-Size: $(du -sk "$tree/usr" | cut -f 1)
Depends: $(packages_for run | sed 's/python3,/python3 (>= 3.10),/')
Recommends: $(packages_for iso)
Suggests: gdb-multiarch, qemu-user
Description: teaching kernel that shows how a running program uses memory
 Cutaway runs C, C++, assembly and Pascal programs on a small i386 kernel in
 QEMU. It explains their crashes, shows their stack frames, page tables and
 heap in GDB, and comes with a course on run-time storage.
EOF
printf '#!/bin/sh\nset -e\npy3compile -p cutaway /usr/lib/cutaway\n' >"$tree/DEBIAN/postinst"
printf '#!/bin/sh\nset -e\npy3clean -p cutaway\n' >"$tree/DEBIAN/prerm"
chmod 755 "$tree/DEBIAN/postinst" "$tree/DEBIAN/prerm"
(cd "$tree" && find usr -type f -exec md5sum {} + | LC_ALL=C sort -k 2 >DEBIAN/md5sums)

dpkg-deb --root-owner-group -Zgzip --build "$tree" "$2/cutaway_$1_all.deb"
