#!/usr/bin/env bash
# Usage: fuzz.sh FOLDER SECONDS PARSER...
# Fuzzes the parsers with FOLDER/fuzzer, $JOBS at a time, and prints a row for each.
set -euo pipefail

folder=$1
seconds=$2
shift 2

TMPDIR=$(mktemp -d)
export TMPDIR UBSAN_OPTIONS=print_stacktrace=1
trap 'rm -rf "$TMPDIR"' EXIT

# The last number that follows a label in a log.
figure() {
    sed -n "s/.*$1 *\([0-9][0-9]*\).*/\1/p" "$2" | tail -n 1
}

fuzz() {
    local -x PARSER=$1
    local TIMEFORMAT='stat::user: %0U, system: %0S' corpus=$folder/corpus/$1 log=$folder/$1.log
    mkdir -p "$corpus" "$folder/faults"
    if ! SEEDS=$corpus "$folder/fuzzer" 2>"$log" ||
        ! { time "$folder/fuzzer" "$corpus" -max_total_time="$seconds" -timeout=60 -len_control=100 \
            -malloc_limit_mb=512 -print_final_stats=1 -artifact_prefix="$folder/faults/$1-"; } \
            2>"$log"; then
        printf '%-9s FAILED: see %s\n' "$1" "$log"
        touch "$TMPDIR/failed"
        return
    fi
    printf '%-9s %6s %10s %10s %6s\n' "$1" $(($(figure user: "$log") + $(figure system: "$log"))) \
        "$(figure executed_units: "$log")" "$(figure stat::accepted: "$log")" "$(figure cov: "$log")"
}

printf '%-9s %6s %10s %10s %6s\n' parser 'CPU s' executions accepted edges
# In a pipeline, unlike in the background, Ctrl-C reaches the fuzzers.
export folder seconds
export -f figure fuzz
# shellcheck disable=SC2016
printf '%s\n' "$@" | xargs -P "${JOBS:-1}" -n 1 bash -c 'fuzz "$1"' fuzz
[[ ! -e $TMPDIR/failed ]]
