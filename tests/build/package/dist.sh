#!/bin/bash
# Packs the source. The same files and date give the same bytes, whoever runs it.
# Usage: dist.sh FOLDER/NAME.tar.gz
set -euo pipefail

readonly archive=$1
name=$(basename "$archive" .tar.gz)

# In a clone, only what git tracks: a stray file may be a part of somebody's game.
if [[ -e .git ]]; then
    list=(git ls-files -z)
    date=$(git log -1 --format=%ct)
else
    list=(find .ci .clang-format .clang-tidy .gitignore Makefile README.md
        compare derived emu notes port tests traces -type f -print0)
    date=$(stat -c %Y Makefile)
fi

mkdir -p "$(dirname "$archive")"
trap 'rm -f "$archive.partial"' EXIT
"${list[@]}" | LC_ALL=C sort -z |
    tar --create --format=gnu --owner=0 --group=0 --numeric-owner --mode=u+w,go-w,a+rX,a-s \
        --mtime="@${SOURCE_DATE_EPOCH:-$date}" --transform="s,^,$name/,S" --null --files-from=- |
    gzip --no-name >"$archive.partial"
mv "$archive.partial" "$archive"
echo "$archive"
