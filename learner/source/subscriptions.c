#include "learner/source/subscriptions.h"

#include "learner/mail/file.h"
#include "learner/source/layout.h"
#include "learner/source/maildir.h"

#include <string.h>

#define COURIER_FILE "courierimapsubscribed"

/* The newer form of Dovecot's file starts with this line, and has tabs between levels. */
#define VERSION_LINE "V\t2"

static gboolean names_a_folder(const char *line)
{
    return *line && !g_str_equal(line, VERSION_LINE);
}

/* The lines of the first file that lists any folder, or NULL. `file` receives its name. */
static GStrv load(const char *root, const char **file)
{
    static const char *const files[] = {"subscriptions", ".subscriptions", COURIER_FILE};
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        g_auto(GStrv) lines = wf_file_lines_in(root, files[i]);
        *file = files[i];
        for (GStrv line = lines; *line; line++)
            if (names_a_folder(*line))
                return g_steal_pointer(&lines);
    }
    return NULL;
}

/* Servers differ in their separator, and in whether names start with "INBOX". */
static char *key_of_name(const char *name)
{
    g_autofree char *key = g_strdelimit(g_strdup(name), ".", '/');
    return g_strdup(g_str_has_prefix(key, WF_INBOX "/") ? key + strlen(WF_INBOX "/") : key);
}

static char *key_of_line(const char *line)
{
    g_autofree char *name = wf_layout_name(line, "./\t");
    return key_of_name(name);
}

void wf_subscriptions_mark(const char *root, GPtrArray *folders)
{
    const char *file;
    g_auto(GStrv) lines = load(root, &file);
    if (!lines)
        return;
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (GStrv line = lines; *line; line++)
        if (names_a_folder(*line))
            g_hash_table_add(keys, key_of_line(*line));
    for (guint i = 0; i < folders->len; i++) {
        WfSourceFolder *folder = folders->pdata[i];
        g_autofree char *key = key_of_name(folder->name);
        folder->unsubscribed = !g_str_equal(key, WF_INBOX) && !g_hash_table_contains(keys, key);
    }
}

void wf_subscriptions_change(const char *root, const char *name, gboolean subscribed)
{
    const char *file;
    g_auto(GStrv) lines = load(root, &file);
    if (!lines)
        return;
    gboolean versioned = g_str_equal(lines[0], VERSION_LINE);
    g_autoptr(GString) text = g_string_new(versioned ? VERSION_LINE "\n\n" : "");
    g_autofree char *key = key_of_name(name);
    for (GStrv line = lines; *line; line++) {
        g_autofree char *other = key_of_line(*line);
        if (names_a_folder(*line) && !g_str_equal(key, other))
            g_string_append_printf(text, "%s\n", *line);
    }
    if (subscribed) {
        g_autofree char *encoded = wf_layout_utf7(name);
        if (versioned || wf_is_maildir(root))
            g_strdelimit(encoded, "/", versioned ? '\t' : '.');
        g_string_append_printf(text, "%s%s\n", g_str_equal(file, COURIER_FILE) ? WF_INBOX "." : "",
                               encoded);
    }
    /* If this fails, the next import reports the folder as unsubscribed. */
    g_autofree char *path = g_build_filename(root, file, NULL);
    wf_maildir_write_file(path, text->str, text->len, root, NULL);
}
