//go:build cgo

/* Go has no thread-local storage, so the last error lives here. */

#include <stdio.h>

#include "trashgym.h"

static _Thread_local char last_error[1024];

const char *trashgym_last_error(void) { return last_error; }

#ifndef _WIN32
__attribute__((visibility("hidden")))
#endif
void set_last_error(const char *message) { snprintf(last_error, sizeof last_error, "%s", message); }
