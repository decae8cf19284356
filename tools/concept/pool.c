#include "tools/concept/commands.h"

void wf_warn_skipped(const WfPoolReport *report)
{
    for (guint i = 0; report->skipped && i < report->skipped->len; i++)
        wf_warn("skipped %s", (const char *)g_ptr_array_index(report->skipped, i));
}

static gboolean add(WfCall *call, GError **error)
{
    g_auto(WfPoolReport) report = {0};
    if (!wf_pool_add(call->mailbox, call->args, wf_progress, &report, error))
        return FALSE;
    wf_warn_skipped(&report);
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_pool_added_remarks(remarks, &report);
    if (call->json)
        wf_print_json(wf_report_pool_added(&report));
    else
        wf_say_remarks("", remarks);
    return report.added || report.copies || report.tracking_pixels || !report.skipped->len ||
           wf_fail(error, WF_ERROR_DATA, "no picture could be read");
}

const WfCommand wf_command_pool_add = {
    .name = "concept pool add",
    .arguments = "PATH...",
    .summary = "Add pictures to teach from",
    .details = "A PATH is a picture (JPEG, PNG, GIF, WebP, TIFF or HEIC), a message, an mbox,\n"
               "a Maildir, or a directory of any of these. Copies, tracking pixels and the mail\n"
               "in Trash and Junk are left out. A file that cannot be read is named and skipped.",
    .example = "whyfolder concept pool add ~/Maildir ~/Pictures",
    .least = 1,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .needs = WF_NEEDS_ENROL,
    .run = add,
};

static gboolean collect(WfCall *call, GError **error)
{
    if (!wf_pool_request_collection(call->mailbox, error))
        return FALSE;
    g_autofree char *text = wf_collection_text(&(WfCollection){.is_waiting = TRUE});
    wf_say("%s", text);
    wf_say("To do that now: whyfolder import MAILBOX");
    return TRUE;
}

const WfCommand wf_command_pool_collect = {
    .name = "concept collect",
    .summary = "Have the next import add your mail's pictures",
    .details = "This works wherever an import can read the mail, also through Dovecot. Once you\n"
               "have a concept, every import adds the pictures of new mail without being asked.",
    .example = "whyfolder concept collect && whyfolder import ~/Maildir",
    .needs = WF_NEEDS_CHANGE,
    .run = collect,
};

static gboolean list(WfCall *call, GError **error)
{
    g_autoptr(GPtrArray) pictures = wf_pool_list(call->mailbox, error);
    if (!pictures)
        return FALSE;
    if (pictures->len == 0 && !call->json)
        wf_say("The pool is empty; %s.", WF_POOL_FILLING_HINT);
    for (guint i = 0; i < pictures->len; i++) {
        const WfPoolPicture *picture = g_ptr_array_index(pictures, i);
        g_autofree char *id = wf_id_to_hex(&picture->id);
        g_autofree char *origin = wf_pool_picture_origin(picture);
        if (call->json)
            wf_print_json(wf_report_picture(picture));
        else
            wf_say("%s  %s", id, origin);
    }
    return TRUE;
}

const WfCommand wf_command_pool_list = {
    .name = "concept pool list",
    .summary = "List the pool's pictures, with their ids and origins",
    .example = "whyfolder concept pool list",
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = list,
};

static gboolean remove_pictures(WfCall *call, GError **error)
{
    guint removed;
    if (!wf_pool_remove(call->mailbox, call->args, &removed, call->preview, error))
        return FALSE;
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_pool_removed_remarks(remarks, removed);
    if (!call->json && call->preview)
        wf_say("If you go ahead:");
    if (!call->json)
        wf_say_remarks(call->preview ? "  " : "", remarks);
    else if (!call->preview)
        wf_print_json(json_pack("{si}", "removed", (int)removed));
    return TRUE;
}

const WfCommand wf_command_pool_remove = {
    .name = "concept pool remove",
    .arguments = "PATH|ID...",
    .summary = "Take pictures out of the pool",
    .details = "A directory or mailbox stands for all that came from it. Concepts lose the\n"
               "examples among them. The files themselves stay where they are.",
    .example = "whyfolder concept pool remove ~/Pictures/private",
    .least = 1,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = remove_pictures,
};
