/* The log file, and its framed records. */
#include "emu/instrument/logger/logger.h"

enum {
    FRAME_HEAD = 8,
    BUFFER_BYTES = LOG_MAX_PAYLOAD + 0x10000,
    LAST_LOG_NUMBER = 999,
    GENERIC_WRITE = 0x40000000,
    FILE_SHARE_READ = 1,
    CREATE_NEW = 1,
    INVALID_HANDLE = -1,
};

typedef WINAPI int32_t create_file(const char *path, uint32_t access, uint32_t sharing,
                                   void *security, uint32_t disposition, uint32_t flags,
                                   uint32_t model);
typedef WINAPI int32_t write_file(int32_t file, const void *bytes, uint32_t size, uint32_t *done,
                                  void *overlapped);
typedef WINAPI void *virtual_alloc(void *address, uint32_t size, uint32_t kind, uint32_t access);

static int32_t file;
static bool working;
static uint8_t *record;
static uint32_t used;
static uint32_t crc_table[256];

static void fill_crc_table(void)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
        }
        crc_table[byte] = crc;
    }
}

static char *add_text(char *to, const char *text)
{
    while (*text) {
        *to++ = *text++;
    }
    *to = '\0';
    return to;
}

/* game.podlog, then game-002.podlog, so that no run replaces the log of an earlier one. */
static bool create_log(uint32_t number)
{
    static char path[TABLE_NAME_BYTES + sizeof "-000" LOG_EXTENSION];
    char *end = add_text(path, logger_setup.log_stem);
    if (number > 1) {
        *end++ = '-';
        for (uint32_t unit = 100; unit > 0; unit /= 10) {
            *end++ = (char)('0' + number / unit % 10);
        }
    }
    add_text(end, LOG_EXTENSION);
    file = IMPORTED(create_file, IMPORT_CREATE_FILE)(path, GENERIC_WRITE, FILE_SHARE_READ, NULL,
                                                     CREATE_NEW, 0, 0);
    return file != INVALID_HANDLE;
}

static void write_bytes(const void *bytes, uint32_t size)
{
    uint32_t done = 0;
    working = working && IMPORTED(write_file, IMPORT_WRITE_FILE)(file, bytes, size, &done, NULL) &&
              done == size;
}

bool writer_open(void)
{
    static const uint32_t version = LOG_VERSION;
    fill_crc_table();
    record = IMPORTED(virtual_alloc, IMPORT_VIRTUAL_ALLOC)(
        NULL, BUFFER_BYTES, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
    for (uint32_t number = 1; record && !working && number <= LAST_LOG_NUMBER; number++) {
        working = create_log(number);
    }
    write_bytes(LOG_MAGIC, LOG_MAGIC_BYTES);
    write_bytes(&version, sizeof version);
    return working;
}

bool writer_works(void)
{
    return working;
}

bool writer_owns(uint32_t address)
{
    return address - (uint32_t)record < BUFFER_BYTES;
}

void record_begin(log_kind kind)
{
    ((uint32_t *)record)[0] = (uint32_t)kind;
    used = FRAME_HEAD;
}

void record_add(const void *bytes, uint32_t size)
{
    working = working && size <= FRAME_HEAD + LOG_MAX_PAYLOAD - used;
    if (working) {
        __builtin_memcpy(record + used, bytes, size);
        used += size;
    }
}

void record_add_word(uint32_t word)
{
    record_add(&word, sizeof word);
}

void record_end(void)
{
    ((uint32_t *)record)[1] = used - FRAME_HEAD;
    uint32_t crc = UINT32_MAX;
    for (uint32_t i = 0; i < used; i++) {
        crc = crc >> 8 ^ crc_table[(crc ^ record[i]) & 0xFF];
    }
    crc = ~crc;
    __builtin_memcpy(record + used, &crc, sizeof crc);
    write_bytes(record, used + sizeof crc);
}
