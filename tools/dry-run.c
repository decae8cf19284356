#include "tools/dry-run.h"

/* At most this many messages of each list are named. */
#define NAMED_EACH 3

static void print_some(const WfPreview *preview, WfPreviewList list)
{
    guint count = wf_preview_list_length(preview, list);
    g_autofree char *heading = wf_preview_list_heading(preview, list);
    if (count > 0)
        wf_say("%s%s:", heading, count > NAMED_EACH ? ", for example" : "");
    /* If there are more messages than are named, those with a subject that was already shown are
     * skipped. */
    g_autoptr(GHashTable) subjects = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0, named = 0; i < preview->affected->len && named < NAMED_EACH; i++) {
        const WfAffected *one = &g_array_index(preview->affected, WfAffected, i);
        if (wf_preview_list_of(one) != list ||
            (count > NAMED_EACH && !g_hash_table_add(subjects, one->subject)))
            continue;
        g_autofree char *what = wf_affected_text(one);
        g_autofree char *when = wf_date_text(one->arrived);
        wf_say("  %s  \"%s\"%s%s", when, one->subject, *one->from ? " from " : "", one->from);
        wf_say("    %s", what);
        named++;
    }
}

static void print_effects(const WfPreview *preview)
{
    const guint *counts = preview->counts;
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_preview_remarks(remarks, preview);
    wf_say_remarks("", remarks);
    print_some(preview, WF_PREVIEW_FIXED);
    if (!counts[WF_EFFECT_FIXED])
        print_some(preview, WF_PREVIEW_BETTER_GUESS);
    print_some(preview, WF_PREVIEW_MISFILED);
    print_some(preview, WF_PREVIEW_UNFILED);
    if (!counts[WF_EFFECT_BROKEN])
        print_some(preview, WF_PREVIEW_WORSE_GUESS);
}

void wf_print_preview(const WfPreview *preview, gboolean json)
{
    if (json) {
        wf_print_json(wf_report_preview(preview));
        return;
    }
    print_effects(preview);
    wf_say("This was a dry run: nothing has changed.");
}

void wf_warn_near(const WfCall *call, const char *folder, const char *near)
{
    g_autofree char *text = near ? wf_near_text(folder, near, call->preview != NULL) : NULL;
    if (text)
        wf_warn("%s%s", text, call->preview ? "" : " If so: whyfolder undo");
}
