#!/bin/bash
# Packs a build as a Debian package. install.mk sets the variables.
# Usage: deb.sh FOLDER
set -euo pipefail
umask 022

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
readonly root=$work/debian/podcheck
architecture=$(dpkg --print-architecture)
libdir=/usr/lib/$(dpkg-architecture --query DEB_HOST_MULTIARCH)
readonly package=$1/podcheck_${VERSION:?}_$architecture.deb

DESTDIR=$root PREFIX=/usr LIBDIR=$libdir tests/build/package/install.sh install
gzip -9 --no-name "$root/usr/share/man/man1/podcheck.1"
# podcheck keeps its debug information, from which bisect takes the port's source lines.
strip --strip-unneeded "$root$libdir/libpodphys.so.$VERSION"
strip --strip-debug --enable-deterministic-archives "$root$libdir/libpodphys.a"

mkdir "$root/DEBIAN"
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
echo "libpodphys ${SONAME##*.} podcheck (>= $VERSION)" >"$root/DEBIAN/shlibs"
(cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)

# dpkg-shlibdeps insists on a source package's layout.
touch "$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps -O "$root/usr/bin/podcheck" "$root$libdir/$SONAME")

cat >"$root/DEBIAN/control" <<END
Package: podcheck
Version: $VERSION
Architecture: $architecture
Maintainer: ${DEB_MAINTAINER:-podcheck maintainers}
Installed-Size: $(du -sk --apparent-size "$root/usr" | cut -f1)
Depends: ${depends#shlibs:Depends=}
Section: devel
Priority: optional
Description: check a port of a game's physics against the original executable
 Runs the routines of a 32-bit Windows executable under Unicorn beside a port
 of them, and compares every word of state. Includes libpodphys, a port of the
 reported collision and damage rules of POD Gold, and the stand-in that it is
 checked against. It holds nothing from the game.
END
dpkg-deb --root-owner-group -Zgzip --build "$root" "$package" >/dev/null
echo "$package"
