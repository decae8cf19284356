#include "tools/dry-run.h"

/* So many messages are named of those that are fixed, and of those that are broken. */
#define NAMED_EACH 3

static void print_json(const WfPreview *preview)
{
    static const char *const effects[] = {"fixed", "broken", "guess_fixed", "guess_broken"};
    json_t *messages = json_array();
    for (guint i = 0; i < preview->affected->len; i++) {
        const WfAffected *one = &g_array_index(preview->affected, WfAffected, i);
        json_array_append_new(
            messages, json_pack("{ss ss ss ss sI ss? ss? ss?}", "effect", effects[one->effect],
                                "message_id", one->message_id, "from", one->from, "subject",
                                one->subject, "arrived", (json_int_t)one->arrived, "folder",
                                one->folder, "before", one->before, "after", one->after));
    }
    json_t *object = json_pack("{sb si s{sisi} s{sisi}}", "dry_run", TRUE, "judged",
                               (int)preview->judged, "before", "filed", (int)preview->before.filed,
                               "misfiled", (int)preview->before.misfiled, "after", "filed",
                               (int)preview->after.filed, "misfiled", (int)preview->after.misfiled);
    for (WfEffect effect = 0; effect < WF_EFFECTS; effect++)
        json_object_set_new(object, effects[effect], json_integer(preview->counts[effect]));
    json_object_set_new(object, "messages", messages);
    wf_print_json(object);
}

static char *describe_effect(const WfAffected *one)
{
    if (one->effect >= WF_EFFECT_GUESS_FIXED)
        return g_strdup_printf("the best guess would be %s, not %s",
                               one->after ? one->after : "none",
                               one->before ? one->before : "none");
    if (g_str_equal(one->after, "INBOX"))
        return g_strdup_printf("would stay in the inbox, not go to %s", one->before);
    if (one->effect == WF_EFFECT_FIXED)
        return g_strdup_printf("would go to %s", one->after);
    return g_strdup_printf("would go to %s, but you keep it in %s", one->after, one->folder);
}

static void print_some(const WfPreview *preview, WfEffect effect, const char *heading)
{
    guint count = preview->counts[effect];
    if (count > 0)
        wf_say("%s%s:", heading, count > NAMED_EACH ? ", for example" : "");
    /* Where there is a choice, three messages of one conversation would tell little. */
    g_autoptr(GHashTable) subjects = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0, named = 0; i < preview->affected->len && named < NAMED_EACH; i++) {
        const WfAffected *one = &g_array_index(preview->affected, WfAffected, i);
        if (one->effect != effect ||
            (count > NAMED_EACH && !g_hash_table_add(subjects, one->subject)))
            continue;
        g_autofree char *what = describe_effect(one);
        g_autofree char *when = wf_time_text(one->arrived);
        wf_say("  %.*s  \"%s\"%s%s", (int)strcspn(when, " "), when, one->subject,
               *one->from ? " from " : "", one->from);
        wf_say("    %s", what);
        named++;
    }
}

static void print_effects(const WfPreview *preview)
{
    const guint *counts = preview->counts;
    wf_say("Of your last %u sorted message%s, this would fix %u and break %u.", preview->judged,
           wf_plural(preview->judged), counts[WF_EFFECT_FIXED], counts[WF_EFFECT_BROKEN]);
    if (counts[WF_EFFECT_FIXED] || counts[WF_EFFECT_BROKEN])
        wf_say("%u would be filed, %u of them wrongly; without it, %u and %u.",
               preview->after.filed, preview->after.misfiled, preview->before.filed,
               preview->before.misfiled);
    if (counts[WF_EFFECT_GUESS_FIXED] || counts[WF_EFFECT_GUESS_BROKEN])
        wf_say("Of those that stay in the inbox, %u would get a better guess and %u a worse one.",
               counts[WF_EFFECT_GUESS_FIXED], counts[WF_EFFECT_GUESS_BROKEN]);
    print_some(preview, WF_EFFECT_FIXED, "Fixed");
    if (!counts[WF_EFFECT_FIXED])
        print_some(preview, WF_EFFECT_GUESS_FIXED, "Better guess");
    print_some(preview, WF_EFFECT_BROKEN, "Broken");
    if (!counts[WF_EFFECT_BROKEN])
        print_some(preview, WF_EFFECT_GUESS_BROKEN, "Worse guess");
}

void wf_print_preview(const WfPreview *preview, gboolean json)
{
    if (json) {
        print_json(preview);
        return;
    }
    if (preview->judged == 0)
        wf_say("There is no sorted mail to try this on.");
    else
        print_effects(preview);
    wf_say("This was a dry run: nothing has changed.");
}

void wf_warn_near(const WfCall *call, const char *folder, const char *near)
{
    if (near && call->preview)
        wf_warn("%s would be a new folder; did you mean %s?", folder, near);
    else if (near)
        wf_warn("%s is a new folder; did you mean %s? If so: whyfolder undo", folder, near);
}

char *wf_track_record_text(const WfTrackRecord *record, const char *folder)
{
    if (record->unknown)
        return g_strdup("It cannot be tried on earlier mail, whose pictures are not kept.");
    if (record->matched == 0)
        return g_strdup("It matches none of your sorted mail.");
    GString *text = g_string_new("");
    g_string_printf(text, "It matches %u sorted message%s", record->matched,
                    wf_plural(record->matched));
    if (folder && record->there == record->matched)
        g_string_append_printf(text, ", %sin %s", record->matched > 1 ? "all " : "", folder);
    else if (folder)
        g_string_append_printf(text, ": %u in %s, %u in %s", record->there, folder,
                               record->in_rival, record->rival);
    guint rest = record->matched - record->there - record->in_rival;
    if (folder && rest > 0)
        g_string_append_printf(text, ", %u elsewhere", rest);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

json_t *wf_json_track_record(const WfTrackRecord *record)
{
    if (record->unknown)
        return json_null();
    return json_pack("{si si ss? si}", "matched", (int)record->matched, "there", (int)record->there,
                     "rival", record->rival, "in_rival", (int)record->in_rival);
}
