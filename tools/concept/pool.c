#include "tools/concept/commands.h"
#include "tools/output.h"

json_t *wf_picture_json(const WfPoolPicture *picture)
{
    g_autofree char *id = wf_id_to_hex(&picture->id);
    g_autofree char *message = picture->from_mail ? wf_id_to_hex(&picture->message) : NULL;
    return json_pack("{so ss so so sI sI}", "file", wf_json_text(picture->file), "id", id,
                     "message", wf_json_text(message), "name",
                     wf_json_text(*picture->name ? picture->name : NULL), "width",
                     (json_int_t)picture->width, "height", (json_int_t)picture->height);
}

void wf_warn_skipped(const WfPoolReport *report)
{
    for (guint i = 0; report->skipped && i < report->skipped->len; i++)
        wf_warn("skipped %s", (const char *)g_ptr_array_index(report->skipped, i));
}

static void print_report(const WfPoolReport *report)
{
    wf_say("Added %u picture%s to the pool.", report->added, wf_plural(report->added));
    if (report->copies)
        wf_say("Left out %u that it has already.", report->copies);
    if (report->tracking_pixels)
        wf_say("Left out %u tracking pixel%s.", report->tracking_pixels,
               wf_plural(report->tracking_pixels));
    if (report->skipped->len)
        wf_say("Skipped %u that could not be read.", report->skipped->len);
}

static gboolean add(WfCall *call, GError **error)
{
    g_auto(WfPoolReport) report = {0};
    if (!wf_pool_add(call->mailbox, call->args, wf_progress, &report, error))
        return FALSE;
    wf_warn_skipped(&report);
    if (call->json)
        wf_print_json(json_pack("{si si si si}", "added", (int)report.added, "copies",
                                (int)report.copies, "tracking_pixels", (int)report.tracking_pixels,
                                "skipped", (int)report.skipped->len));
    else
        print_report(&report);
    return report.added || report.copies || report.tracking_pixels || !report.skipped->len ||
           wf_fail(error, WF_ERROR_DATA, "no picture could be read");
}

const WfCommand wf_command_pool_add = {
    .name = "concept pool add",
    .arguments = "PATH...",
    .summary = "Add pictures to teach from",
    .details = "A PATH is a picture (JPEG, PNG, GIF, WebP, TIFF or HEIC), a message, an mbox,\n"
               "a Maildir, or a directory of any of these. Copies and tracking pixels are left\n"
               "out. A file that cannot be read is named and skipped.",
    .example = "whyfolder concept pool add ~/Maildir ~/Pictures",
    .least = 1,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .needs = WF_NEEDS_ENROL,
    .run = add,
};

static gboolean list(WfCall *call, GError **error)
{
    g_autoptr(GPtrArray) pictures = wf_pool_list(call->mailbox, error);
    if (!pictures)
        return FALSE;
    if (pictures->len == 0 && !call->json)
        wf_say("The pool is empty; \"whyfolder concept pool add\" fills it.");
    for (guint i = 0; i < pictures->len; i++) {
        const WfPoolPicture *picture = g_ptr_array_index(pictures, i);
        g_autofree char *id = wf_id_to_hex(&picture->id);
        g_autofree char *origin = wf_pool_picture_origin(picture);
        if (call->json)
            wf_print_json(wf_picture_json(picture));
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
    if (!wf_pool_remove(call->mailbox, call->args, &removed, NULL, error))
        return FALSE;
    if (call->json)
        wf_print_json(json_pack("{si}", "removed", (int)removed));
    else
        wf_say("Removed %u picture%s from the pool.", removed, wf_plural(removed));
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
    .needs = WF_NEEDS_CHANGE,
    .run = remove_pictures,
};
