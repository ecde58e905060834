/* What podcheck tells the logger. Both sides include this, so every number is a 32-bit word. */
#ifndef EMU_INSTRUMENT_TABLE_H
#define EMU_INSTRUMENT_TABLE_H

#include "emu/log/format.h"

#define TABLE_NONE UINT32_MAX

enum {
    TABLE_PATH_OFFSETS = 9,
    TABLE_NAME_BYTES = 256,
    TABLE_MAX_BUFFER_BYTES = 8 << 20,
};

/* The words of `pushad`, from the lowest address. */
enum {
    SAVED_EBX = 4,
    SAVED_EDX,
    SAVED_ECX,
    SAVED_EAX,
    SAVED_REGISTERS,
    SAVED_FIRST_ON_STACK = SAVED_REGISTERS,
};

/* As an address_path. */
typedef struct {
    uint32_t depth;
    uint32_t offsets[TABLE_PATH_OFFSETS];
} table_path;

/* A record, or a field that lies outside every record. */
typedef struct {
    uint32_t parent; /* or TABLE_NONE */
    table_path place;
    table_path count;
    uint32_t least_count;
    uint32_t via_pointers;
    uint32_t stride;
    uint32_t size; /* the bytes to log of each instance */
} table_area;

typedef struct {
    uint32_t source;          /* a saved register, or SAVED_FIRST_ON_STACK and up */
    uint32_t item_size;       /* 0 unless it is a buffer */
    uint32_t items;           /* if `length_argument` is TABLE_NONE */
    uint32_t length_argument; /* the argument that holds the length, */
    uint32_t length_behind;   /* or that points to it */
} table_argument;

/* Each of the profile's routines, and then each of its compared stubs. */
typedef struct {
    uint32_t address; /* 0 for an import */
    uint32_t stub;    /* its place among the stubs, from 1; 0 for a routine */
    uint32_t argument_count;
    table_argument arguments[LOG_MAX_ARGUMENTS];
} table_hook;

/* A slot of the import table, which the logger leads through `thunk` once the snapshot is made. */
typedef struct {
    uint32_t slot;
    uint32_t thunk;
    uint32_t target; /* the address of the word through which the thunk leaves */
} table_redirect;

/* From kernel32.dll. */
enum {
    IMPORT_CREATE_FILE,
    IMPORT_WRITE_FILE,
    IMPORT_VIRTUAL_ALLOC,
    IMPORT_VIRTUAL_PROTECT,
    IMPORT_VIRTUAL_QUERY,
    IMPORT_COUNT
};

typedef struct {
    uint32_t imports[IMPORT_COUNT + 1]; /* Windows fills these in */
    uint32_t own_start;                 /* the added section, which the snapshot leaves out */
    uint32_t own_size;
    uint32_t areas; /* addresses of arrays */
    uint32_t area_count;
    uint32_t hooks;
    uint32_t calls_left; /* a word for each routine; TABLE_NONE for no limit */
    uint32_t first_hook; /* the log waits for this one; TABLE_NONE for any */
    uint32_t redirects;
    uint32_t redirect_count;
    uint32_t fingerprint;
    char image_sha256[LOG_SHA256_BYTES];
    char log_stem[TABLE_NAME_BYTES];
} logger_table;

#endif
