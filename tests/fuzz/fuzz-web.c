/* The input is a form, a cookie and a client's address. What it holds is then written to a page. */
#include "learner/error.h"
#include "tests/fuzz/fuzz.h"
#include "tools/web/form.h"
#include "tools/web/sessions.h"
#include "tools/web/template.h"
#include "tools/web/throttle.h"

#include <string.h>

static const char *only_template(G_GNUC_UNUSED const char *name)
{
    return "{{value}}{{%value}}";
}

static void check_stays_text(const char *value)
{
    json_auto_t *data = json_pack("{ss}", "value", value);
    g_assert_nonnull(data);
    g_autoptr(GString) page = wf_template_render(only_template, "", data);
    g_assert_null(strpbrk(page->str, "<>\"'"));
}

static void check_lets_nobody_in(const char *text)
{
    WfSessions *sessions = wf_sessions_new(60);
    g_free(wf_sessions_begin(sessions, "bo"));
    g_assert_null(wf_sessions_find(sessions, text).mailbox);
    wf_sessions_free(sessions);
    WfThrottle *throttle = wf_throttle_new();
    g_assert_cmpuint(wf_throttle_try(throttle, "bo", text), ==, 0);
    wf_throttle_free(throttle);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    check_lets_nobody_in(text);

    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) form = wf_form_parse((const char *)data, size, &error);
    if (!form) {
        g_assert_error(error, WF_ERROR, WF_ERROR_DATA);
        return 0;
    }
    g_autofree char *encoded = wf_form_encode(form);
    g_assert_null(strpbrk(encoded, "\r\n \"#"));
    g_autoptr(GArray) again = wf_form_parse(encoded, strlen(encoded), &error);
    g_assert_no_error(error);
    g_assert_cmpuint(again->len, ==, form->len);
    for (guint i = 0; i < form->len; i++) {
        const WfFormField *field = &g_array_index(form, WfFormField, i);
        g_assert_cmpstr(g_array_index(again, WfFormField, i).name, ==, field->name);
        g_assert_cmpstr(g_array_index(again, WfFormField, i).value, ==, field->value);
        check_stays_text(field->value);
    }
    return 0;
}
