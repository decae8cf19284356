/* Sorting a message with one tap: it is learned and moved at once, and Undo reverses both. */
#include "learner/folder-name.h"
#include "learner/lookup.h"
#include "learner/refile.h"
#include "learner/waiting.h"
#include "tools/report/refiled.h"
#include "tools/web/change.h"
#include "tools/web/limits.h"
#include "tools/web/mail.h"
#include "tools/web/view.h"

/* At most this many similar messages are offered at once, so that their ids fit in a form. */
#define LIKE_MOST 200
G_STATIC_ASSERT(LIKE_MOST < WF_WEB_FORM_FIELDS_MAX - 8);

/* The form's messages, or else the one whose page this is. */
static GPtrArray *find_messages(const WfChange *change, GError **error)
{
    g_auto(GStrv) ids = wf_form_all(change->form, "message");
    if (!*ids) {
        g_strfreev(ids);
        ids = wf_form_all(change->request->query, "id");
    }
    g_autoptr(GPtrArray) digests = g_ptr_array_new_with_free_func((GDestroyNotify)wf_digest_free);
    for (char **id = ids; *id; id++) {
        WfDigest *digest = wf_lookup(change->mailbox, *id, error);
        if (!digest)
            return NULL;
        g_ptr_array_add(digests, digest);
    }
    if (digests->len == 0)
        wf_fail(error, WF_ERROR_USAGE, "choose a message");
    return digests->len ? g_steal_pointer(&digests) : NULL;
}

static void say(WfChange *change, const char *deed, const char *folder, const GPtrArray *digests)
{
    const char *subject = ((const WfDigest *)digests->pdata[0])->subject;
    wf_change_say(change, wf_view_text("%s %s", deed, wf_place(folder)));
    json_object_set_new(change->account, "about",
                        digests->len > 1 ? wf_view_text("%u messages", digests->len)
                                         : wf_json_text(wf_subject_text(subject)));
}

static gboolean learn_and_move(WfChange *change, WfSource *mail, const char *folder,
                               const GPtrArray *digests, WfLearned *learned, GError **error)
{
    WfRefileFlags flags = wf_form_find(change->form, "create") ? WF_REFILE_CREATE : 0;
    g_autoptr(WfRefiled) refiled =
        wf_learn_and_refile(change->mailbox, mail, folder, digests, WF_CHANGE_ORIGIN,
                            WF_REFILE_MOVE | flags, learned, NULL, error);
    if (!refiled)
        return FALSE;
    guint hindered = 0;
    for (guint i = 0; i < refiled->messages->len; i++)
        hindered += ((WfRefiledMessage *)refiled->messages->pdata[i])->stays != NULL;
    say(change, hindered ? "Learned for" : (refiled->moved ? "Moved to" : "Left in"), folder,
        digests);
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_refiled_remarks(remarks, refiled, FALSE);
    if (hindered || refiled->created->len > 0)
        wf_change_say_remarks(change, remarks);
    return TRUE;
}

/* `obstacle` is why the mail cannot be reached, or NULL if it is to stay where it is. */
static gboolean only_learn(WfChange *change, const GError *obstacle, const char *folder,
                           const GPtrArray *digests, WfLearned *learned, GError **error)
{
    if (!wf_learn(change->mailbox, folder, digests, WF_CHANGE_ORIGIN, learned, NULL, error))
        return FALSE;
    say(change, obstacle ? "Learned for" : "Left in", folder, digests);
    if (obstacle)
        wf_change_say(change, wf_view_text("Nothing was moved, because %s.", obstacle->message));
    return TRUE;
}

/* The change has been made by now, so a failure here only costs the offer. */
static void offer_the_same(WfChange *change, const WfDigest *digest, const char *folder)
{
    g_autoptr(WfWaiting) like = wf_waiting_like(change->mailbox, digest, folder, LIKE_MOST, NULL);
    if (!like || like->messages->len == 0)
        return;
    json_t *messages = json_array();
    for (guint i = 0; i < like->messages->len; i++) {
        const WfWaitingMessage *message = like->messages->pdata[i];
        json_array_append_new(messages, json_pack("{ss so}", "id", message->id, "subject",
                                                  wf_json_text(message->subject)));
    }
    json_object_set_new(change->account, "offer",
                        json_pack("{ss sb sb si so}", "folder", folder, "several",
                                  like->messages->len > 1, "leave", g_str_equal(folder, WF_INBOX),
                                  "count", (int)like->messages->len, "like", messages));
}

/* From a waiting message's own page, the way leads on to the next one, or back to the inbox. */
static char *link_onward(const WfChange *change)
{
    const char *next = wf_form_find(change->form, "next");
    WfId id;
    if (!next)
        return NULL;
    return wf_id_from_hex(next, &id) ? g_strconcat("message?id=", next, NULL) : g_strdup("");
}

static gboolean sort(WfChange *change, GError **error)
{
    gboolean is_new = FALSE;
    g_autofree char *folder =
        wf_change_folder(change, wf_form_find(change->form, "create") ? &is_new : NULL, error);
    g_autoptr(GPtrArray) digests = folder ? find_messages(change, error) : NULL;
    if (!digests)
        return FALSE;
    /* "Leave it" moves nothing, even if the message has gone elsewhere since the last import. */
    gboolean stays = g_str_equal(folder, wf_form_get(change->form, "lies_in"));
    g_autoptr(GError) obstacle = NULL;
    WfSource *mail = stays ? NULL : wf_mail_open(change->request, &obstacle);
    g_auto(WfLearned) learned = {0};
    if (mail ? !learn_and_move(change, mail, folder, digests, &learned, error)
             : !only_learn(change, obstacle, folder, digests, &learned, error))
        return FALSE;
    json_object_set_new(change->account, "brief", json_true());
    if (digests->len == 1 && !obstacle)
        offer_the_same(change, digests->pdata[0], learned.folder);
    change->next = link_onward(change);
    return TRUE;
}

const WfFormAction wf_sort_actions[] = {
    {"learn", sort, NULL, 0, TRUE},
    {0},
};
