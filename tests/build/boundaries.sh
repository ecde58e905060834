#!/bin/bash
# Checks that a source file includes only what its part of the tree may use.
# Usage: boundaries.sh SOURCE DEPENDENCY_FILE, from the root. The compiler's -MMD writes the second.
set -euo pipefail

readonly source_file=$1 dependency_file=$2
readonly iso_headers='assert|ctype|errno|fenv|float|inttypes|limits|math|std[a-z]+|string'

part_of() {
    case $1 in
    emu/standin/*) part=standin ;;
    *) part=${1%%/*} ;;
    esac
}

part_of "$source_file"
case $part in
compare) allowed='compare emu port' ;;
tests) allowed='tests compare emu port standin' ;;
*) allowed=$part ;;
esac

status=0
mapfile -t files < <(sed 's/^[^ ]*://' "$dependency_file" | tr -d '\134' |
    xargs realpath -m --relative-to=. | sort -u)
for file in "${files[@]}"; do
    part_of "$file"
    if [[ $part =~ ^(port|emu|standin|compare|tests)$ && " $allowed " != *" $part "* ]]; then
        echo "$source_file: includes $file, but may use only: $allowed" >&2
        status=1
    elif [[ $file == compare/cli/* && $source_file != @(compare/cli|tests)/* ]]; then
        echo "$source_file: includes $file, but nothing below the command line may use it" >&2
        status=1
    elif [[ $allowed == port ]] && library=$(grep -E '^\s*#\s*include\s*<' "$file" |
        grep -vE "<(($iso_headers)\.h|pod[^>]*)>"); then
        echo "$file: the port may use only standard C, but has: $library" >&2
        status=1
    fi
done
exit "$status"
