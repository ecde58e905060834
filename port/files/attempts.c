#include "attempts.h"

static const int32_t variants[] = {3, 4, 6, 7, 8, 9};

enum {
    VARIANTS = sizeof variants / sizeof *variants
};

static bool attempt_reading(pod_cursor *in, const pod_cursor *start, unsigned readings,
                            pod_part_reader *read, void *result)
{
    *in = *start;
    in->readings = readings;
    in->asked = 0;
    return read(in, result) && !in->failed;
}

bool pod_try_readings(pod_cursor *in, pod_part_reader *read, void *result)
{
    if (in->failed) {
        return false;
    }
    const pod_cursor start = *in;
    unsigned asked = 0;
    unsigned best = 0;
    size_t best_reach = 0;
    bool tried[POD_READING_SETS] = {false};
    unsigned readings = 0;
    while (readings < POD_READING_SETS) {
        if (tried[readings] || (readings & ~asked) != 0) {
            readings++;
            continue;
        }
        if (attempt_reading(in, &start, readings, read, result)) {
            return true;
        }
        const size_t reach = in->failed ? in->field : SIZE_MAX;
        if (reach > best_reach) {
            best = readings;
            best_reach = reach;
        }
        /* One reading can lead to a dispute that no earlier attempt reached. */
        tried[readings] = true;
        asked |= in->asked;
        readings = 0;
    }
    return attempt_reading(in, &start, best, read, result);
}

static pod_fit attempt_variant(pod_cursor *in, const pod_contents *contents, int32_t variant,
                               pod_file_reader *read, void *result)
{
    *in = (pod_cursor){.contents = contents, .variant = variant, .section = "header"};
    pod_seek_part(in, 0);
    return read(in, result);
}

static bool is_variant(int32_t digit)
{
    return digit == 3 || digit == 4 || (digit >= 6 && digit <= 9);
}

void pod_try_variants(pod_cursor *in, const pod_contents *contents, int32_t stated,
                      pod_file_reader *read, void *result)
{
    int32_t best = is_variant(stated) ? stated : variants[0];
    const int32_t first = best;
    pod_fit best_fit = attempt_variant(in, contents, first, read, result);
    for (size_t i = 0; i < VARIANTS && best_fit.kind != POD_FIT_WHOLLY; i++) {
        if (variants[i] == first) {
            continue;
        }
        const pod_fit fit = attempt_variant(in, contents, variants[i], read, result);
        /* A wrong variant can skip far by chance, so reach alone never beats the stated one. */
        if (fit.kind > best_fit.kind ||
            (fit.kind == best_fit.kind && best != stated && fit.reach > best_fit.reach)) {
            best = variants[i];
            best_fit = fit;
        }
    }
    if (best_fit.kind != POD_FIT_WHOLLY) {
        attempt_variant(in, contents, best, read, result);
    }
    if (stated != 0 && best != stated && !in->failed) {
        pod_enter(in, "header");
        in->field = 0;
        pod_remark(in, "the extension says variant %d, but the file reads as variant %d", stated,
                   best);
    }
}

bool pod_hand_over(const pod_cursor *in, pod_warnings *warnings, pod_error *error)
{
    if (in->failed) {
        return pod_fail(error, "%s", in->error.text);
    }
    pod_add_warnings(warnings, &in->warnings);
    return true;
}
