/* The input is a user's Sieve script. */
#include "learner/error.h"
#include "learner/text/sieve-keeps.h"
#include "learner/text/sieve-terms.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *script = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) keeps = wf_sieve_keeps(script, &error);
    if (!keeps)
        g_assert_error(error, WF_ERROR, WF_ERROR_DATA);
    for (guint i = 0; keeps && i < keeps->len; i++) {
        const WfSieveKeep *keep = &g_array_index(keeps, WfSieveKeep, i);
        g_assert_true(g_utf8_validate(keep->test, -1, NULL));
        g_assert_true(!keep->rules || keep->rules->len <= WF_SIEVE_RULES_MAX);
    }
    return 0;
}
