/* What the forms about image concepts do. */
#include "learner/concept-teach.h"
#include "learner/quote.h"
#include "tools/web/change.h"
#include "tools/web/pages.h"
#include "tools/web/view.h"

/* So many pictures are shown of those that would change sides, each way. */
#define SHOWN_EACH 14

static const char *name_of(const WfChange *change)
{
    return wf_form_get(change->request->query, "name");
}

static json_t *view_pictures(const GPtrArray *pictures)
{
    json_t *shown = json_array();
    for (guint i = 0; i < MIN(pictures->len, SHOWN_EACH); i++)
        json_array_append_new(shown, wf_picture_view(g_ptr_array_index(pictures, i)));
    return json_pack("{si si so}", "count", (int)pictures->len, "more",
                     (int)(pictures->len - json_array_size(shown)), "shown", shown);
}

static gboolean show_preview(WfChange *change, const WfConceptPreview *preview)
{
    if (change->preview)
        wf_request_set(change->request, "shift",
                       json_pack("{si si so so}", "pool", (int)preview->pool, "matching",
                                 (int)preview->matching, "gained", view_pictures(preview->gained),
                                 "lost", view_pictures(preview->lost)));
    return TRUE;
}

static gboolean teach(WfChange *change, const WfConceptChange *lesson, GError **error)
{
    g_auto(WfConceptReport) report = {0};
    gboolean ok =
        wf_concept_teach(change->mailbox, name_of(change), lesson, &report, change->preview, error);
    return ok && show_preview(change, &report.preview);
}

static gboolean mark(WfChange *change, GError **error)
{
    g_auto(GStrv) pictures = wf_form_all(change->form, "picture");
    /* The library would also take a path. */
    WfId id;
    for (char **picture = pictures; *picture; picture++)
        if (!wf_id_from_hex(*picture, &id))
            return wf_fail(error, WF_ERROR_USAGE, "that is not one of your pictures");
    guint count = g_strv_length(pictures);
    if (count == 0)
        return wf_fail(error, WF_ERROR_USAGE, "choose some pictures first");

    static const char *const verdicts[] = {"“yes”", "“no”", "neither “yes” nor “no”"};
    wf_change_say(change, wf_view_text("%u picture%s marked %s for “%s”.", count,
                                       count == 1 ? " is" : "s are", verdicts[change->variant],
                                       name_of(change)));
    /* There may then be no examples left to list. */
    if (change->variant != WF_SIDE_YES &&
        g_str_equal(wf_form_get(change->request->query, "view"), "examples")) {
        g_autofree char *name = g_uri_escape_string(name_of(change), NULL, FALSE);
        change->next = g_strconcat("concept?name=", name, NULL);
    }
    WfConceptChange lesson = {0};
    lesson.pictures[change->variant] = pictures;
    return teach(change, &lesson, error);
}

static gboolean set_strictness(WfChange *change, GError **error)
{
    WfConceptChange lesson = {.strictness = wf_form_get(change->form, "strictness")};
    wf_change_say(change,
                  wf_view_text("“%s” has strictness %s.", name_of(change), lesson.strictness));
    return teach(change, &lesson, error);
}

static gboolean go_back(WfChange *change, GError **error)
{
    guint step = wf_form_number(change->form, "step");
    g_auto(WfConceptReport) report = {0};
    wf_change_say(change, wf_view_text("“%s” is as it was after step %u.", name_of(change), step));
    return wf_concept_go_back(change->mailbox, name_of(change), step, &report, change->preview,
                              error) &&
           show_preview(change, &report.preview);
}

static gboolean delete_concept(WfChange *change, GError **error)
{
    g_auto(WfConceptReport) report = {0};
    change->next = g_strdup("concepts");
    wf_change_say(change, wf_view_text("“%s” is deleted. Its pictures stay.", name_of(change)));
    return wf_concept_delete(change->mailbox, name_of(change), &report, change->preview, error) &&
           show_preview(change, &report.preview);
}

static gboolean add_rule(WfChange *change, GError **error)
{
    g_autofree char *quoted = wf_term_quote(name_of(change));
    g_autofree char *term = g_strconcat("image:", quoted, NULL);
    return wf_change_add_rule(change, (char *[]){term, NULL}, error);
}

const WfFormAction wf_concept_actions[] = {
    {"mark-yes", mark, "picture", WF_SIDE_YES, FALSE},
    {"mark-no", mark, "picture", WF_SIDE_NO, FALSE},
    {"unmark", mark, "picture", WF_SIDE_UNKNOWN, FALSE},
    {"strictness", set_strictness, "strictness", 0, FALSE},
    {"concept-back", go_back, NULL, 0, FALSE},
    {"concept-delete", delete_concept, NULL, 0, FALSE},
    {"concept-rule", add_rule, "folder", 0, FALSE},
    {0},
};
