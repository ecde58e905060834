#include "compare/cli/listing_options.h"

#include "compare/cli/subject_options.h"

static const option_spec names_option = {
    .name = "symbols", .value = "FILE", .help = "names from a linker map or a Ghidra CSV export"};

const option_spec *const listing_options[] = {&profile_option, &names_option, &any_image_option,
                                              &json_option, NULL};

listing_def listing_as_typed(const invocation *typed)
{
    return (listing_def){.image_path = typed->operands[0],
                         .profile_path = option_value(typed, &profile_option),
                         .symbols_path = option_value(typed, &names_option),
                         .any_image = option_given(typed, &any_image_option)};
}
