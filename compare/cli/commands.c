#include "compare/cli/commands.h"

/* clang-format off */
const command *const all_commands[] = {
    &verify_command,
    &bisect_command,
    &report_command,
    &derive_command,
    &fuzz_command,
    &coverage_command,
    &record_command,
    &simulate_command,
    &ghost_export_command,
    &ghost_check_command,
    &ghost_rank_command,
    &trace_info_command,
    &trace_dump_command,
    &trace_diff_command,
    &identify_command,
    &scan_command,
    &disasm_command,
    &refs_command,
    &watch_command,
    &call_command,
    &snapshot_take_command,
    &snapshot_info_command,
    &snapshot_peek_command,
    &snapshot_search_command,
    &snapshot_diff_command,
    &instrument_command,
    &inspect_command,
    NULL,
};
/* clang-format on */
