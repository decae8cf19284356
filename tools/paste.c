#include "tools/paste.h"

#include "tools/output.h"

#include <string.h>

#define PLAIN_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "@:,./_+-"

/* Bytes that are unsafe to print are written as a printf command, from which the shell makes them
 * again. */
static void append_escaped(GString *line, const char *word)
{
    g_string_append(line, "\"$(printf '");
    for (const char *at = word; *at; at++) {
        if (g_ascii_isalnum(*at) || strchr("./ ", *at))
            g_string_append_c(line, *at);
        else
            g_string_append_printf(line, "\\%03o", (guchar)*at);
    }
    g_string_append(line, "')\"");
}

static void append_word(GString *line, const char *word)
{
    g_autofree char *printable = wf_printable(word);
    g_autofree char *quoted = g_shell_quote(word);
    if (line->len > 0)
        g_string_append_c(line, ' ');
    if (!g_str_equal(printable, word))
        append_escaped(line, word);
    else
        g_string_append(line, *word && !word[strspn(word, PLAIN_CHARACTERS)] ? word : quoted);
}

static void append_option(GString *line, const char *name, const char *value)
{
    if (!value)
        return;
    append_word(line, name);
    append_word(line, value);
}

static void append_program(GString *line, const WfCall *call)
{
    if (g_str_equal(call->program, WF_SELF_PROGRAM)) {
        append_word(line, "sudo");
        append_option(line, "-u", g_get_user_name());
        append_word(line, call->program);
        return;
    }
    append_word(line, call->program);
    append_option(line, "--config", call->config);
    append_option(line, "--store", call->store);
    append_option(line, "--user", call->user);
}

char *wf_paste_command_about(const WfCall *call, const char *command, const char *const *arguments,
                             const char *about)
{
    GString *line = g_string_new("");
    append_program(line, call);
    g_string_append_printf(line, " %s", command);

    gboolean like_option = FALSE;
    for (const char *const *argument = arguments; *argument; argument++)
        like_option = like_option || **argument == '-';
    if (like_option) {
        append_option(line, "--about", about);
        g_string_append(line, " --");
    }
    for (; *arguments; arguments++)
        append_word(line, *arguments);
    if (!like_option)
        append_option(line, "--about", about);
    return g_string_free(line, FALSE);
}

char *wf_paste_command(const WfCall *call, const char *command, const char *const *arguments)
{
    return wf_paste_command_about(call, command, arguments, NULL);
}
