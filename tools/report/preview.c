#include "tools/report/preview.h"

#include "learner/folder-name.h"

static const char *const effects[WF_EFFECTS] = {"fixed", "broken", "guess_fixed", "guess_broken"};

char *wf_affected_text(const WfAffected *one)
{
    if (one->effect >= WF_EFFECT_GUESS_FIXED)
        return g_strdup_printf("the best guess would be %s, not %s",
                               one->after ? one->after : "none",
                               one->before ? one->before : "none");
    if (g_str_equal(one->after, WF_INBOX))
        return g_strdup_printf("would stay in the inbox, not go to %s", one->before);
    if (one->effect == WF_EFFECT_FIXED)
        return g_strdup_printf("would go to %s", one->after);
    /* Mail may lie in the inbox only because its folder did not exist yet. */
    if (g_str_equal(one->folder, WF_INBOX))
        return g_strdup_printf("would go to %s, but you keep it in the inbox", one->after);
    return g_strdup_printf("would go to %s, but belongs in %s", one->after, one->folder);
}

json_t *wf_report_affected(const WfAffected *one)
{
    return json_pack("{ss ss ss ss sI ss? ss? ss? so}", "effect", effects[one->effect],
                     "message_id", one->message_id, "from", one->from, "subject", one->subject,
                     "arrived", (json_int_t)one->arrived, "folder", one->folder, "before",
                     one->before, "after", one->after, "text", wf_json_take(wf_affected_text(one)));
}

WfPreviewList wf_preview_list_of(const WfAffected *one)
{
    if (one->effect == WF_EFFECT_BROKEN)
        return g_str_equal(one->after, WF_INBOX) ? WF_PREVIEW_UNFILED : WF_PREVIEW_MISFILED;
    if (one->effect == WF_EFFECT_FIXED)
        return WF_PREVIEW_FIXED;
    return one->effect == WF_EFFECT_GUESS_FIXED ? WF_PREVIEW_BETTER_GUESS : WF_PREVIEW_WORSE_GUESS;
}

guint wf_preview_list_length(const WfPreview *preview, WfPreviewList list)
{
    guint length = 0;
    for (guint i = 0; i < preview->affected->len; i++)
        length += wf_preview_list_of(&g_array_index(preview->affected, WfAffected, i)) == list;
    return length;
}

char *wf_preview_list_heading(const WfPreview *preview, WfPreviewList list)
{
    static const char *const outcomes[WF_PREVIEW_LISTS] = {
        [WF_PREVIEW_MISFILED] = "go to a wrong folder",
        [WF_PREVIEW_FIXED] = "be put right",
        [WF_PREVIEW_UNFILED] = "stay in the inbox for you to sort",
        [WF_PREVIEW_WORSE_GUESS] = "stay in the inbox with a worse guess",
        [WF_PREVIEW_BETTER_GUESS] = "stay in the inbox with a better guess",
    };
    return g_strdup_printf("%u would %s", wf_preview_list_length(preview, list), outcomes[list]);
}

void wf_preview_remarks(WfRemarks *remarks, const WfPreview *preview)
{
    const guint *counts = preview->counts;
    if (preview->judged == 0)
        wf_remark(remarks, NULL, "There is no sorted mail to try this on.");
    else
        wf_remark(remarks, NULL,
                  "Of your last %u sorted message%s, this would fix %u and misfile %u.",
                  preview->judged, wf_plural(preview->judged), counts[WF_EFFECT_FIXED],
                  wf_preview_list_length(preview, WF_PREVIEW_MISFILED));
    guint unfiled = wf_preview_list_length(preview, WF_PREVIEW_UNFILED);
    if (unfiled > 0)
        wf_remark(remarks, NULL, "It would leave %u more in the inbox for you to sort.", unfiled);
    if (counts[WF_EFFECT_FIXED] || counts[WF_EFFECT_BROKEN])
        wf_remark(remarks, NULL, "%u would be filed, %u of them wrongly; without it, %u and %u.",
                  preview->after.filed, preview->after.misfiled, preview->before.filed,
                  preview->before.misfiled);
    if (counts[WF_EFFECT_GUESS_FIXED] || counts[WF_EFFECT_GUESS_BROKEN])
        wf_remark(
            remarks, NULL,
            "Of those that stay in the inbox, %u would get a better guess and %u a worse one.",
            counts[WF_EFFECT_GUESS_FIXED], counts[WF_EFFECT_GUESS_BROKEN]);
}

static json_t *report_filed(const WfFiled *filed)
{
    return json_pack("{si si}", "filed", (int)filed->filed, "misfiled", (int)filed->misfiled);
}

json_t *wf_report_preview(const WfPreview *preview)
{
    json_t *messages = json_array();
    for (guint i = 0; i < preview->affected->len; i++)
        json_array_append_new(messages,
                              wf_report_affected(&g_array_index(preview->affected, WfAffected, i)));
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_preview_remarks(remarks, preview);
    json_t *object = json_pack("{sb si so so so}", "dry_run", TRUE, "judged", (int)preview->judged,
                               "before", report_filed(&preview->before), "after",
                               report_filed(&preview->after), "remarks", wf_json_remarks(remarks));
    for (WfEffect effect = 0; effect < WF_EFFECTS; effect++)
        json_object_set_new(object, effects[effect], json_integer(preview->counts[effect]));
    json_object_set_new(object, "messages", messages);
    return object;
}
