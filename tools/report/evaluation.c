#include "tools/report/evaluation.h"

/* `caught` is how many count towards the share filed. */
static json_t *report_score(const WfScore *score, guint caught)
{
    return json_pack("{si si si si so so so}", "messages", (int)score->messages, "right",
                     (int)score->right, "filed", (int)score->filed, "filed_right",
                     (int)score->filed_right, "accuracy",
                     wf_json_share(score->right, score->messages), "share_filed",
                     wf_json_share(caught, score->messages), "precision",
                     wf_json_share(score->filed_right, score->filed));
}

json_t *wf_report_evaluation(const WfEvaluation *evaluation, const WfMethodScore *trial)
{
    json_t *folders = json_array();
    for (guint i = 0; i < trial->folders->len; i++) {
        const WfFolderScore *folder = &g_array_index(trial->folders, WfFolderScore, i);
        json_t *row = json_pack("{so so}", "folder", wf_json_text(folder->name), "held",
                                wf_json_text(folder->held));
        json_object_update_new(row, report_score(&folder->score, folder->score.filed_right));
        json_array_append_new(folders, row);
    }
    json_t *object =
        json_pack("{ss sb sb si si}", "method", trial->method, "in_use", trial->in_use, "personal",
                  evaluation->personal, "unsorted", (int)evaluation->unsorted, "filed_by_us",
                  (int)evaluation->filed_by_us);
    json_object_update_new(object, report_score(&trial->all, trial->all.filed));
    json_object_update_new(
        object, json_pack("{si so so so}", "filed_from_inbox", (int)trial->filed_from_inbox,
                          "latest", report_score(&trial->latest, trial->latest.filed), "folders",
                          folders, "confusions", wf_report_confusions(trial->confusions)));
    json_object_set_new(object, "dates", wf_report_dates(&trial->dates));
    json_object_set_new(json_object_get(object, "latest"), "dates",
                        wf_report_dates(&trial->latest_dates));
    return object;
}
