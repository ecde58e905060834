#!/bin/bash
# The instrumented stand-in on a real processor, against Unicorn and the port.
source tests/wine/wine.sh

race=traces/pile-up.race
take_race traces/pile-up.podtrace

# import NAME [ARGUMENT...]
import() {
    expect 0 "$podcheck" record --from "$scratch/$1.podlog" -o "$scratch/$1.podtrace" "${@:2}"
}

# verify STATUS NAME [OPTION...]
verify() {
    expect "$1" "$podcheck" verify "$scratch/$2.podtrace" "${@:3}"
    echo "$output"
}

echo "-- a race on the wall clock"
instrument race
play race --wall-clock
import race "$race"
assert_contains "$output" "$(sed -n 's/^steps //p' "$scratch/race.out") steps"
assert_contains "$output" "the game's own data"
assert_lacks "$output" warning
verify 0 race
assert_contains "$output" processor

echo "-- the same log, cut short"
head -c -100000 "$scratch/race.podlog" >"$scratch/cut.podlog"
import cut "$race"
assert_contains "$output" "cut short"
verify 0 cut

echo "-- damage alone, from a profile with no other routine and no [start]"
awk '/^\[/ { keep = !/^\[(routine|start|between_steps)/ || /^\[routine damage\]/ } keep' \
    "$build/standin.ini" >"$scratch/damage.ini"
instrument damage --profile "$scratch/damage.ini"
play damage --wall-clock
import damage --profile "$scratch/damage.ini"
verify 0 damage --profile "$scratch/damage.ini" --only calls

echo "-- every routine at once, which must leave the game's results as they were"
routines=$(sed -n 's/^\[routine \(.*\)\]/\1/p' "$build/standin.ini" | paste -sd,)
instrument all --routines "$routines" --max-calls 20
cp "$build/standin.exe" "$scratch/plain.exe"
play all
play plain
assert_equal "$(grep -v ^milli "$scratch/all.out")" "$(grep -v ^milli "$scratch/plain.out")"
import all "$race"
verify 0 all

echo "-- a second run keeps the first one's log"
play all
[[ -s $scratch/all-002.podlog ]] || fail "there is no second log"
