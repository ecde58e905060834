#!/bin/bash
# The manual's example builds against the library alone, as C and as C++, and prints what it shows.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The text of the Nth code block of the page.
block() {
    awk -v wanted="$1" '/^```/ { fences++; next } fences == 2 * wanted - 1' notes/embedding.md
}

mapfile -t sources < <(find port -name '*.c')
"${CC:-cc}" -std=c11 -shared -fPIC -Iport/include -o "$work/libpodphys.so" "${sources[@]}" -lm
link=(-Iport/include -Wall -Wextra -Werror -L"$work" "-Wl,-rpath,$work" -lpodphys)

diff <(block 1) tests/embed/example.c
"${CC:-cc}" -std=c11 -o "$work/c" tests/embed/example.c "${link[@]}"
clang++ -std=c++11 -pedantic -nostdlib++ -x c++ -o "$work/c++" tests/embed/example.c "${link[@]}"
diff <(block 3) <("$work/c")
diff <(block 3) <("$work/c++")

for header in port/include/podphys/*.h compare/include/*.h; do
    clang++ -std=c++11 -pedantic -Wall -Werror -fsyntax-only -Iport/include -x c++ "$header"
done
