/* Faults for the port, kept as edits of its text, and built into libraries for --port. */
#ifndef TESTS_MUTANTS_PORT_FAULT_H
#define TESTS_MUTANTS_PORT_FAULT_H

#include "emu/base/ini.h"

typedef struct {
    const char *name;
    const char *file; /* from the root: "port/car/body.c" */
    const char *old;  /* occurs there exactly once */
    const char *replacement;
    const char *routine; /* what bisect should name, with the file */
} fault;

typedef struct {
    ini_file source; /* owns the texts */
    fault *faults;
    size_t count;
} fault_list;

/* Also checks that every fault still fits the port. Free the list also after a failure. */
bool faults_read(const char *path, fault_list *list, problem *why);
void faults_free(fault_list *list);

/* Copies port/ into a new folder, edits it, and builds `library`. `unchanged` is an archive of the
 * port and its table, which supplies what the fault does not touch. The compiler is $CC. */
bool fault_plant(const fault *planted, const char *unchanged, const char *folder,
                 const char *library, problem *why);

#endif
