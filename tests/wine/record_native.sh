#!/bin/bash
# Plays each trace's level and inputs on the real processor. The new recording replaces the old
# only if every word is the same. Usage: record_native.sh TRACE..., each beside its race file.
source tests/wine/wine.sh

for trace in "$@"; do
    take_race "$trace"
    instrument native --max-calls "$steps"
    play native
    expect 0 "$podcheck" record --from "$scratch/native.podlog" "${trace%.podtrace}.race" \
        --no-snapshot -o "$scratch/native.podtrace"
    assert_lacks "$output" warning
    expect 0 "$podcheck" trace diff "$trace" "$scratch/native.podtrace"
    mv "$scratch/native.podtrace" "$trace"
    rm "$scratch/native.podlog"
    echo "$trace: $steps steps, the same on the processor"
done
