#include "learner/concept-explain.h"
#include "tools/concept/commands.h"
#include "tools/output.h"

static void print_json(const WfPictureReason *reason)
{
    json_t *rests_on = json_object();
    for (WfQuality q = 0; q < WF_QUALITIES; q++)
        json_object_set_new(rests_on, wf_quality_name(q), json_real(reason->rests_on[q]));
    json_t *nearest = json_array();
    for (guint i = 0; i < reason->nearest->len; i++) {
        const WfLikeness *like = &g_array_index(reason->nearest, WfLikeness, i);
        json_t *example = wf_picture_json(like->example);
        json_object_update_new(example, json_pack("{ss sf}", "side", wf_side_name(like->side),
                                                  "likeness", like->likeness));
        json_array_append_new(nearest, example);
    }
    wf_print_json(json_pack("{so sf sb si so so}", "concept", wf_json_text(reason->name), "score",
                            reason->score, "matches", reason->matches, "strictness",
                            (int)reason->strictness, "rests_on", rests_on, "nearest", nearest));
}

static void print_text(const char *picture, const WfPictureReason *reason)
{
    g_autofree char *kind = wf_concept_with_article(reason->name);
    wf_say("%s %s like %s: it scores %.0f out of 100, and a match takes over %u.", picture,
           reason->matches ? "looks" : "does not look", kind, 100 * reason->score,
           reason->strictness);
    wf_say("The concept rests on colour (%.0f%%), texture (%.0f%%) and layout (%.0f%%).",
           100 * reason->rests_on[WF_QUALITY_COLOUR], 100 * reason->rests_on[WF_QUALITY_TEXTURE],
           100 * reason->rests_on[WF_QUALITY_LAYOUT]);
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
            print_json(g_ptr_array_index(reasons, i));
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
