//go:build cgo

/* Go has no thread-local storage, so the last error lives here. The interface itself must be in Go,
 * since a Windows DLL exports nothing else. */

#include <stdio.h>

#ifndef _WIN32
#pragma GCC visibility push(hidden)
#endif

static _Thread_local char last_error[1024];

const char *trashgym_private_error(void) { return last_error; }

void trashgym_private_set_error(const char *message) { snprintf(last_error, sizeof last_error, "%s", message); }
