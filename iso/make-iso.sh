#!/bin/sh
# Usage: make-iso.sh OUT.iso KERNEL INITRD [BOOT-OPTIONS]
# Makes a CD image on which GRUB starts KERNEL with INITRD as its archive.
set -eu

tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
mkdir -p "$tree/cd/boot/grub"
cp -- "$2" "$tree/cd/boot/kernel.elf"
cp -- "$3" "$tree/cd/boot/initrd.cpio"
OPTIONS=${4:-} awk '$1 == "multiboot" { $0 = $0 " " ENVIRON["OPTIONS"] } 1' \
    "$(dirname "$0")/grub.cfg" >"$tree/cd/boot/grub/grub.cfg"

# Naming GRUB's directory turns a missing grub-pc-bin into an error, not an image that cannot boot.
grub-mkrescue --directory="${GRUB_MODULES:-/usr/lib/grub/i386-pc}" \
    --install-modules="multiboot normal" --fonts= --locales= --themes= \
    -o "$tree/cd.iso" "$tree/cd" >"$tree/log" 2>&1 ||
    { cat "$tree/log" >&2; exit 1; }
mv -- "$tree/cd.iso" "$1"
