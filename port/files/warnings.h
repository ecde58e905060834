/* Adds to a list of warnings, which may be NULL. Those beyond its room are only counted. */
#ifndef PODPHYS_FILES_WARNINGS_H
#define PODPHYS_FILES_WARNINGS_H

#include "../error/error.h"
#include "podphys/files.h"

void pod_warn(pod_warnings *to, const char *format, ...) POD_PRINTF(2, 3);
void pod_add_warnings(pod_warnings *to, const pod_warnings *from);

#endif
