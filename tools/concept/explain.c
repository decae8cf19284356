#include "tools/concept/commands.h"

static void print_text(const char *picture, const WfPictureReason *reason)
{
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_picture_reason_remarks(remarks, picture, reason);
    wf_say_remarks("", remarks);
    wf_say("The nearest examples:");
    for (guint i = 0; i < reason->nearest->len; i++) {
        const WfLikeness *like = &g_array_index(reason->nearest, WfLikeness, i);
        g_autofree char *origin = wf_pool_picture_origin(like->example);
        wf_say("  %-3s  %3.0f%% alike  %s", wf_side_name(like->side), 100 * like->likeness, origin);
    }
}

static gboolean run(WfCall *call, GError **error)
{
    const char *picture = call->args[call->count - 1];
    g_autoptr(GPtrArray) reasons =
        wf_concept_explain(call->mailbox, call->count == 2 ? call->args[0] : NULL, picture, error);
    for (guint i = 0; reasons && i < reasons->len; i++) {
        if (call->json) {
            wf_print_json(wf_report_picture_reason(g_ptr_array_index(reasons, i)));
            continue;
        }
        if (i > 0)
            printf("\n");
        print_text(picture, g_ptr_array_index(reasons, i));
    }
    return reasons != NULL;
}

const WfCommand wf_command_concept_explain = {
    .name = "concept explain",
    .arguments = "[NAME] PICTURE",
    .summary = "Say why a picture does or does not match",
    .details = "It shows the nearest examples, and how far the concept rests on colour, texture\n"
               "and layout. With no NAME it answers for every concept. PICTURE is a file, an id\n"
               "or a number from the concept's last contact sheet.",
    .example = "whyfolder concept explain receipt scan.jpg",
    .least = 1,
    .most = 2,
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = run,
};
