/* Moving a routine's first instructions, and adding a section. */
#include "emu/base/bytes.h"
#include "emu/instrument/section.h"
#include "tests/support/testing.h"

#include <stdlib.h>
#include <string.h>

static pe_image standin(void)
{
    pe_image image;
    problem why;
    assert_ok(pe_read(built_path("standin.exe"), &image, &why), why);
    return image;
}

/* Makes `code` the image's only code, and moves its start to 0x100 bytes further on. */
static bool displace(const char *code, size_t size, placed_bytes *moved, problem *why)
{
    pe_image image = standin();
    const pe_section *text = &image.sections[0];
    memset(image.bytes + text->file_offset, 0x90, text->file_size);
    memcpy(image.bytes + text->file_offset, code, size);
    image.relocation_count = 0;
    bool *targets = detour_find_targets(&image);
    *moved = (placed_bytes){.address = image.base + text->rva + 0x100};
    const bool done = detour_displace(&image, targets, image.base + text->rva, moved, why);
    keep_until_exit(moved->contents.bytes);
    free(targets);
    pe_free(&image);
    return done;
}

static void moved_branches_keep_their_targets(void **state)
{
    (void)state;
    placed_bytes moved;
    problem why;
    /* jz +0x10; call +0x20 */
    assert_ok(displace("\x74\x10\xE8\x20\0\0\0", 7, &moved, &why), why);
    assert_int_equal(moved.contents.size, 16);
    assert_memory_equal(moved.contents.bytes,
                        "\x0F\x84\x0C\xFF\xFF\xFF\xE8\x1C\xFF\xFF\xFF\xE9\xF7\xFE\xFF\xFF", 16);
}

static void what_cannot_move_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\x53\x48\x90\x90\x90\x75\xFA", "lands at"}, /* a loop back to the second byte */
        {"\x31\xC0\xC3", "ends within"},
        {"\xE3\x10", "cannot be moved"}, /* jecxz */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        placed_bytes moved;
        problem why;
        assert_false(displace(cases[i][0], strlen(cases[i][0]), &moved, &why));
        assert_contains(why.text, cases[i][1]);
    }
}

static void check_attached(const pe_image *image)
{
    placed_bytes section = {.address = section_address(image)};
    buffer_extend(&section.contents, 8);
    const uint32_t imports =
        section_add_imports(&section, image, (const char *const[]){"Beep", NULL}, section.address);
    buffer file = {0};
    buffer_add(&file, image->bytes, image->size);
    pe_image copy;
    problem why;
    assert_ok(section_attach(&file, image, &section, imports, &why), why);
    assert_ok(pe_parse(file.bytes, file.size, &copy, &why), why);
    assert_int_equal(copy.section_count, image->section_count + 1);
    assert_int_equal(copy.import_count, image->import_count + 1);
    assert_string_equal(copy.imports[image->import_count].name, "Beep");
    for (size_t i = 0; i < image->section_count; i++) {
        assert_int_equal(copy.sections[i].file_size, image->sections[i].file_size);
        assert_memory_equal(copy.bytes + copy.sections[i].file_offset,
                            image->bytes + image->sections[i].file_offset,
                            image->sections[i].file_size);
    }
    pe_free(&copy);
    buffer_free(&file);
    buffer_free(&section.contents);
}

static void a_section_is_added_with_or_without_header_room(void **state)
{
    (void)state;
    pe_image image = standin();
    check_attached(&image);

    const uint32_t start = load_u32(image.bytes + 0x3C);
    const uint32_t size =
        24 + load_u16(image.bytes + start + 20) + 40 * (uint32_t)image.section_count;
    memmove(image.bytes + image.header_size - size, image.bytes + start, size);
    store_u32(image.bytes + 0x3C, image.header_size - size);
    check_attached(&image);
    pe_free(&image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moved_branches_keep_their_targets),
        cmocka_unit_test(what_cannot_move_is_refused),
        cmocka_unit_test(a_section_is_added_with_or_without_header_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
