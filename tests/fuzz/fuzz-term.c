/* The first line is a term, and all of the input is the message that it is matched against. */
#include <string.h>

#include "learner/error.h"
#include "learner/text/term.h"
#include "tests/fuzz/fuzz.h"

static WfDigest *digest_of(const char *input)
{
    WfDigest *digest = wf_digest_new();
    char **fields[] = {&digest->subject, &digest->text, &digest->from, &digest->from_name,
                       &digest->list};

    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_free(*fields[i]);
        *fields[i] = g_utf8_make_valid(input, -1);
    }
    return digest;
}

static void match(const WfTerm *term, WfLanguage *language, const char *input)
{
    g_autoptr(WfDigest) digest = digest_of(input);
    g_autoptr(WfDocument) document = wf_document_new(digest, language);
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(WfSpan));

    if (wf_term_match(term, document, spans) == 0)
        g_assert_cmpuint(spans->len, ==, 0);
    for (guint i = 0; i < spans->len; i++) {
        const WfSpan *span = &g_array_index(spans, WfSpan, i);

        g_assert_true(g_utf8_validate_len(span->text, span->length, NULL));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static WfLanguage *language;
    g_autofree char *input =
        g_strndup(size ? (const char *)data : "", MIN(size, WF_DIGEST_TEXT_MAX));
    g_autofree char *text = g_strndup(input, strcspn(input, "\n"));
    g_autoptr(WfGroups) groups = wf_groups_new();
    g_autoptr(GError) error = NULL;

    if (!language)
        language = wf_language_new("english", NULL);
    wf_groups_set(groups, "a", (const char *[]){"job", "ana@example.org", "not:/x+/", NULL});
    wf_groups_set(groups, "b", (const char *[]){"group:a", text, NULL});

    g_autoptr(WfTerm) term = wf_term_parse(text, language, groups, &error);
    if (!term) {
        g_assert_error(error, WF_ERROR, WF_ERROR_USAGE);
        g_assert_true(g_utf8_validate(error->message, -1, NULL));
        return 0;
    }

    g_autoptr(WfTerm) again = wf_term_parse(wf_term_text(term), language, groups, &error);
    g_autofree char *clause = wf_term_describe(term);
    g_assert_no_error(error);
    g_assert_cmpstr(wf_term_text(again), ==, wf_term_text(term));
    g_assert_true(wf_term_equal(term, again));
    g_assert_true(g_utf8_validate(clause, -1, NULL));
    match(term, language, input);
    return 0;
}
