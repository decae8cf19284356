/* What the forms about image concepts do. */
#include "learner/draft.h"
#include "learner/quote.h"
#include "tools/web/change.h"
#include "tools/web/mail.h"
#include "tools/web/pictures.h"
#include "tools/web/view.h"

/* A preview shows at most this many of the pictures that would begin to match, and as many of those
 * that would cease to. */
#define SHOWN_EACH 12

static const char *name_of(const WfChange *change)
{
    return wf_form_get(change->request->query, "name");
}

static gboolean show_preview(WfChange *change, const WfConceptPreview *preview)
{
    if (preview->gained)
        wf_request_set(change->request, "pool_preview",
                       wf_report_concept_preview(preview, SHOWN_EACH));
    return TRUE;
}

static gboolean teach(WfChange *change, const WfConceptChange *lesson, GError **error)
{
    g_auto(WfConceptReport) report = {0};
    return wf_concept_teach(change->mailbox, name_of(change), lesson, &report, change->preview,
                            error) &&
           show_preview(change, &report.preview);
}

/* A new list of the ids that were selected. A preview shows them, and its Cancel leads back to the
 * page with them still selected. */
static GStrv take_selection(WfChange *change, GError **error)
{
    g_auto(GStrv) pictures = wf_form_all(change->form, "picture");
    /* The library would also accept a file's path, with which a visitor could read the server's
     * files. */
    WfId id;
    for (char **picture = pictures; *picture; picture++) {
        if (!wf_id_from_hex(*picture, &id)) {
            wf_fail(error, WF_ERROR_USAGE, "that is not one of your pictures");
            return NULL;
        }
    }
    if (!*pictures) {
        wf_fail(error, WF_ERROR_USAGE, "choose some pictures first");
        return NULL;
    }
    wf_pictures_keep_selection(change->request, change->preview ? pictures : NULL);
    wf_request_set(change->request, "selection", wf_json_texts(pictures));
    return g_steal_pointer(&pictures);
}

static gboolean mark(WfChange *change, GError **error)
{
    g_auto(GStrv) pictures = take_selection(change, error);
    if (!pictures)
        return FALSE;
    guint count = g_strv_length(pictures);
    static const char *const verdicts[] = {"“yes”", "“no”", "neither “yes” nor “no”"};
    wf_change_say(change, wf_view_text("%u picture%s marked %s for “%s”.", count,
                                       count == 1 ? " is" : "s are", verdicts[change->variant],
                                       name_of(change)));
    WfConceptChange lesson = {0};
    lesson.pictures[change->variant] = pictures;
    return teach(change, &lesson, error);
}

static gboolean remove_pictures(WfChange *change, GError **error)
{
    g_auto(GStrv) pictures = take_selection(change, error);
    guint removed;
    if (!pictures || !wf_pool_remove(change->mailbox, pictures, &removed, change->preview, error))
        return FALSE;
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_pool_removed_remarks(remarks, removed);
    wf_change_say_remarks(change, remarks);
    return TRUE;
}

static gboolean collect(WfChange *change, GError **error)
{
    WfRequest *request = change->request;
    change->next = g_strdup("concepts");
    if (!wf_request_open(request, WF_OPEN_CHANGE, error) ||
        !wf_pool_request_collection(request->mailbox, error))
        return FALSE;
    return wf_mail_start(request, WF_JOB_PICTURES, error);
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
    wf_change_say(change, wf_json_take(wf_concept_back_text(name_of(change), step)));
    return wf_concept_go_back(change->mailbox, name_of(change), step, &report, change->preview,
                              error) &&
           show_preview(change, &report.preview);
}

static gboolean rename_or_delete(WfChange *change, GError **error)
{
    const char *name = name_of(change);
    const char *new_name = change->variant ? wf_form_get(change->form, "new_name") : NULL;
    g_auto(WfConceptReport) report = {0};
    if (new_name
            ? !wf_concept_rename(change->mailbox, name, new_name, &report, change->preview, error)
            : !wf_concept_delete(change->mailbox, name, &report, change->preview, error))
        return FALSE;
    g_autofree char *escaped = new_name ? g_uri_escape_string(new_name, NULL, FALSE) : NULL;
    change->next = escaped ? g_strconcat("concept?name=", escaped, NULL) : g_strdup("concepts");
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_concept_renamed_remarks(remarks, name, new_name, &report);
    wf_change_say_remarks(change, remarks);
    return show_preview(change, &report.preview);
}

static gboolean add_rule(WfChange *change, GError **error)
{
    g_autofree char *quoted = wf_term_quote(name_of(change));
    g_autofree char *term = g_strconcat("image:", quoted, NULL);
    return wf_change_add_rule(change, (char *[]){term, WF_TERM_NOT_URGENT, NULL}, error);
}

const WfFormAction wf_concept_actions[] = {
    {"mark-yes", mark, "picture", WF_SIDE_YES, FALSE},
    {"mark-no", mark, "picture", WF_SIDE_NO, FALSE},
    {"unmark", mark, "picture", WF_SIDE_UNKNOWN, FALSE},
    {"strictness", set_strictness, "strictness", 0, FALSE},
    {"concept-back", go_back, NULL, 0, FALSE},
    {"concept-rename", rename_or_delete, "new_name", TRUE, FALSE},
    {"concept-delete", rename_or_delete, NULL, FALSE, FALSE},
    {"pool-remove", remove_pictures, "picture", 0, FALSE},
    {"collect", collect, NULL, 0, TRUE},
    {"concept-rule", add_rule, "folder", 0, FALSE},
    {0},
};
