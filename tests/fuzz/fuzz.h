/* What each fuzz-NAME.c defines. libFuzzer supplies main(), and tests/fuzz/run the rest. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Called once for each input; returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
