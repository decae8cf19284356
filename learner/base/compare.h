/* Comparisons for GLib's sorts. */
#pragma once

#include <string.h>

/* For an array of strings, in the order of their bytes. */
static inline int wf_compare_strings(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}
