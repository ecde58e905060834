#!/usr/bin/env bash
# podcheck snapshot --pid, on the stand-in as it races under real Wine.
source tests/wine/wine.sh

CARS=8

write_words() {
    local word escapes
    for word; do
        printf -v escapes '\\x%02x' $((word & 255)) $((word >> 8 & 255)) $((word >> 16 & 255)) $((word >> 24 & 255))
        printf '%b' "$escapes"
    done
}

# places_of FILE VALUE
places_of() { "$podcheck" snapshot search "$@" --limit 1000 | awk '$1 ~ /^0x/ { print $1 }'; }

# In place of the trace's own: half a minute with no pedal pressed, so that every part stays whole.
write_inputs() {
    local frame
    write_words 0x49444F50 $CARS
    for ((frame = 0; frame < 600; frame++)); do
        write_words 50
        head -c $((CARS * 12)) /dev/zero
    done
}

expect 0 "$podcheck" snapshot take --trace traces/oval-pack.podtrace -o "$scratch/emulated.podsnap"
take_race traces/oval-pack.podtrace
write_inputs >"$scratch/inputs"
expect 0 wine wineboot --init

wine "$build/standin.exe" "$scratch/level" "$scratch/inputs" --wall-clock >/dev/null &
game=$!
trap 'kill "$game" 2>/dev/null || true; rm -rf "$scratch"' EXIT

# The level alone holds this health value once for each car, and a loaded race once more for each
# part. The parts' stride is no guide, because it depends on the allocator.
healthy=$(places_of "$scratch/emulated.podsnap" 2000000 | wc -l)
((healthy > CARS)) || fail "the emulated race has no healthy parts"

has_loaded() {
    "$podcheck" snapshot --pid "$game" -o "$scratch/a.podsnap" &>"$scratch/taken" &&
        (($(places_of "$scratch/a.podsnap" 2000000 | wc -l) >= healthy))
}

for ((tries = 0; tries < 100; tries++)); do
    has_loaded && break
    sleep 0.1
done
((tries < 100)) || fail "found no cars in process $game: $(<"$scratch/taken")"

sleep 0.5
expect 0 "$podcheck" snapshot --pid "$game" -o "$scratch/b.podsnap"
expect 1 "$podcheck" snapshot diff "$scratch/a.podsnap" "$scratch/b.podsnap" --from 0x400000 --to 0x4FFFFF
assert_contains "$output" "change"
echo "snapshot --pid: found $CARS cars under Wine, and saw the race go on"
