#include "tools/delivery.h"

#include "learner/account.h"
#include "learner/address.h"
#include "learner/judge.h"
#include "learner/seal.h"
#include "learner/workers.h"
#include "tools/output.h"

#include <pwd.h>
#include <unistd.h>

typedef struct {
    WfCall *call;
    uid_t asker;
} Delivery;

/* Every local user can reach the Dovecot service that runs us, and can name any mailbox to it. */
static gboolean check_asker(const Delivery *delivery, const char *mailbox, GError **error)
{
    if (delivery->asker == 0 || delivery->asker == geteuid())
        return TRUE;
    const struct passwd *entry = getpwuid(delivery->asker);
    g_autofree char *own =
        entry ? wf_address_login_mailbox(delivery->call->settings, entry->pw_name, NULL) : NULL;
    return g_strcmp0(own, mailbox) == 0 ||
           wf_fail(error, WF_ERROR_PERMISSION, "user %u may not ask for a verdict for %s",
                   delivery->asker, mailbox);
}

/* The reply is empty for a user who is not enrolled. */
static GBytes *judge(G_GNUC_UNUSED const char *client, GBytes *message, void *data, GError **error)
{
    const Delivery *delivery = data;
    WfCall *call = delivery->call;
    const char *user = call->user ? call->user : g_get_user_name();
    call->settings = wf_settings_load(call->config, call->store, error);
    g_autofree char *mailbox =
        call->settings ? wf_address_mailbox(call->settings, user, error) : NULL;
    if (!mailbox)
        return NULL;

    /* Unlike other commands, this reads no file of a user's, so root keeps no privilege. */
    g_autoptr(GError) refusal = NULL;
    gboolean may_judge = wf_account_assume(call->settings, FALSE, &refusal);
    if (!check_asker(delivery, mailbox, error))
        return NULL;
    /* A user with an account of their own may not open the store, but can open their own seals. */
    g_autofree char *keys = wf_seal_keys_directory(call->settings->socket);
    g_autoptr(WfStamp) sealed =
        may_judge || geteuid() != 0 ? wf_seal_open(keys, mailbox, message) : NULL;
    if (sealed)
        return wf_stamp_pack(sealed);
    if (!may_judge) {
        g_propagate_error(error, g_steal_pointer(&refusal));
        return NULL;
    }
    if (!wf_call_prepare(call, WF_NEEDS_READ, error))
        return NULL;
    if (!wf_mailbox_is_enrolled(call->mailbox))
        return g_bytes_new(NULL, 0);
    g_autoptr(WfJudge) judge = wf_judge_new();
    g_autoptr(WfVerdict) verdict = wf_judge_message(judge, call->mailbox, message, error);
    if (!verdict)
        return NULL;
    WfStamp stamp = wf_verdict_stamp(verdict, call->mailbox);
    return wf_stamp_pack(&stamp);
}

/* Closing frees our place in the store's table of readers. */
static void close_store(void *delivery)
{
    g_clear_pointer(&((Delivery *)delivery)->call->mailbox, wf_mailbox_free);
}

WfStamp *wf_delivery_judge(WfCall *call, uid_t asker, GBytes *message)
{
    Delivery delivery = {call, asker};
    call->parses_in_place = TRUE; /* which is the worker */
    WfWorkersPlan plan = {.answer = judge,
                          .finish = close_store,
                          .data = &delivery,
                          .answer_name = "verdict",
                          .most = 1,
                          .work_seconds = WF_DELIVERY_SECONDS};
    g_autoptr(GError) error = NULL;
    g_autoptr(WfWorkers) workers = wf_workers_start(&plan, &error);
    g_autoptr(GBytes) reply = workers ? wf_workers_ask(workers, "", message, &error) : NULL;
    if (reply)
        return g_bytes_get_size(reply) ? wf_stamp_unpack(reply) : NULL;
    g_autofree char *cause = wf_error_text(error);
    wf_warn("%s; the message passes unsorted", cause);
    return NULL;
}
