#include "learner/source/takeout.h"

#include "learner/mail/gmime.h"
#include "learner/source/files.h"
#include "learner/source/mbox.h"

#include <string.h>

#define ARCHIVE "Archive"

/* Gmail's own labels come in the language of the account. These tell a message's state, and name no
 * folder. */
#define UNREAD "unread|ungelesen|non lus?|no leídos?|da leggere|non letti|não lidas?|ongelezen"
#define STATES                                                                                     \
    UNREAD "|opened|important|starred|archived|snoozed|scheduled|muted|chats?"                     \
           "|geöffnet|wichtig|markiert|archiviert|ouverts?|importants|suivis?|favoris|archivés?" \
           "|abiertos?|importantes?|destacados?|archivados?|aperti|importanti|speciali|archiviati" \
           "|abert[oa]s?|com estrela|arquivad[oa]s?|geopend|belangrijk|met ster|gearchiveerd"      \
           "|imap_.*|(category|kategorie|catégorie|categoría|categoria|categorie)[\\s:_].*"
#define DRAFTS "entwurf|entwürfe|brouillon|borrador|rascunho"

typedef struct {
    const char *path;
    GHashTable *labels;
    GPtrArray *folders;
    GRegex *unread, *state, *drafts;
    GHashTable *roles; /* each label met so far -> its WfFolderRole */
} Export;

static GRegex *whole_label(const char *choices)
{
    g_autofree char *pattern = g_strdup_printf("(*UCP)^(%s)$", choices);
    return g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
}

/* A state counts as a virtual folder. */
static WfFolderRole role_of(const Export *export, const char *label)
{
    void *known;
    if (g_hash_table_lookup_extended(export->roles, label, NULL, &known))
        return GPOINTER_TO_UINT(known);
    /* Gmail's own labels have no levels. */
    WfFolderRole role = wf_folder_doubtful_level(label) ? WF_ROLE_ORDINARY : wf_folder_role(label);
    if (g_regex_match(export->state, label, 0, NULL))
        role = WF_ROLE_VIRTUAL;
    else if (g_regex_match(export->drafts, label, 0, NULL))
        role = WF_ROLE_DRAFTS;
    g_hash_table_insert(export->roles, g_strdup(label), GUINT_TO_POINTER(role));
    return role;
}

static void add_label(GStrvBuilder *labels, GString *label)
{
    g_autofree char *name = g_utf8_normalize(g_strstrip(label->str), -1, G_NORMALIZE_NFC);
    if (name && *name)
        g_strv_builder_add(labels, name);
    g_string_truncate(label, 0);
}

/* Commas part the labels. One that holds a comma is in quotes, within which a quote is doubled. */
static GStrv split_labels(const char *header)
{
    g_autofree char *unfolded = g_mime_utils_header_unfold(header);
    g_autofree char *text = g_mime_utils_header_decode_text(NULL, unfolded);
    g_autoptr(GStrvBuilder) labels = g_strv_builder_new();
    g_autoptr(GString) label = g_string_new(NULL);
    gboolean quoted = FALSE;
    for (const char *at = text; *at; at++) {
        if (*at == '"' && quoted && at[1] == '"')
            g_string_append_c(label, *at++);
        else if (*at == '"')
            quoted = !quoted;
        else if (*at == ',' && !quoted)
            add_label(labels, label);
        else
            g_string_append_c(label, *at);
    }
    add_label(labels, label);
    return g_strv_builder_end(labels);
}

static void put(const Export *export, const char *label, const WfSourceMessage *message)
{
    WfFolderRole role = role_of(export, label);
    const char *name = role == WF_ROLE_INBOX ? WF_INBOX : label;
    WfSourceFolder *folder = g_hash_table_lookup(export->labels, name);
    if (!folder) {
        folder = wf_file_folder_new(name, export->path, WF_FORMAT_LABEL);
        folder->role = role;
        g_hash_table_insert(export->labels, folder->name, folder);
        g_ptr_array_add(export->folders, folder);
    }
    wf_mbox_add_copy(((WfFileFolder *)folder->kind_data)->labelled, message);
}

/* Deleted mail and junk keep their other labels, and a reply gets those of its thread. None of them
 * is an example of those. */
static const char *overriding_label(const Export *export, GStrv labels)
{
    static const WfFolderRole roles[] = {WF_ROLE_TRASH, WF_ROLE_JUNK, WF_ROLE_DRAFTS, WF_ROLE_SENT};
    for (gsize i = 0; i < G_N_ELEMENTS(roles); i++)
        for (GStrv label = labels; *label; label++)
            if (role_of(export, *label) == roles[i])
                return *label;
    return NULL;
}

static void distribute(const Export *export, WfSourceMessage *message)
{
    g_auto(GStrv) labels = split_labels(wf_mbox_labels(message));
    const char *only = overriding_label(export, labels);
    message->seen = TRUE;
    for (GStrv label = labels; *label; label++)
        message->seen &= !g_regex_match(export->unread, *label, 0, NULL);

    guint places = 0;
    for (GStrv label = labels; !only && *label; label++) {
        if (role_of(export, *label) != WF_ROLE_VIRTUAL) {
            put(export, *label, message);
            places++;
        }
    }
    if (places == 0)
        put(export, only ? only : ARCHIVE, message);
}

/* A few messages with labels prove nothing, since any sender can write that header. */
static gboolean mostly_labelled(const GArray *messages)
{
    guint labelled = 0;
    for (guint i = 0; i < messages->len; i++)
        labelled += *wf_mbox_labels(&g_array_index(messages, WfSourceMessage, i)) != '\0';
    return 2 * labelled > messages->len;
}

gboolean wf_takeout_add(const char *path, GHashTable *labels, GPtrArray *folders)
{
    g_autoptr(GArray) messages = wf_source_messages_new();
    if (!wf_mbox_starts_as_takeout(path) || !wf_mbox_list(path, messages, NULL) ||
        !mostly_labelled(messages))
        return FALSE;
    g_autoptr(GRegex) unread = whole_label(UNREAD);
    g_autoptr(GRegex) state = whole_label(STATES);
    g_autoptr(GRegex) drafts = whole_label(DRAFTS);
    g_autoptr(GHashTable) roles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Export export = {path, labels, folders, unread, state, drafts, roles};
    for (guint i = 0; i < messages->len; i++)
        distribute(&export, &g_array_index(messages, WfSourceMessage, i));
    return TRUE;
}
