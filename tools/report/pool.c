#include "tools/report/pool.h"

json_t *wf_report_picture(const WfPoolPicture *picture)
{
    g_autofree char *id = wf_id_to_hex(&picture->id);
    g_autofree char *message = picture->from_mail ? wf_id_to_hex(&picture->message) : NULL;
    return json_pack("{so ss so so sI sI so}", "file", wf_json_text(picture->file), "id", id,
                     "message", wf_json_text(message), "name",
                     wf_json_text(*picture->name ? picture->name : NULL), "width",
                     (json_int_t)picture->width, "height", (json_int_t)picture->height, "label",
                     wf_json_take(wf_picture_label(picture)));
}

char *wf_picture_label(const WfPoolPicture *picture)
{
    if (!picture->from_mail)
        return g_path_get_basename(picture->file);
    return g_strdup(*picture->name ? picture->name : "A picture from your mail");
}

json_t *wf_report_pool_added(const WfPoolReport *report)
{
    return json_pack("{si si si si}", "added", (int)report->added, "copies", (int)report->copies,
                     "tracking_pixels", (int)report->tracking_pixels, "skipped",
                     (int)report->skipped->len);
}

void wf_pool_added_remarks(WfRemarks *remarks, const WfPoolReport *report)
{
    wf_remark(remarks, NULL, "Added %u picture%s to the pool.", report->added,
              wf_plural(report->added));
    if (report->copies)
        wf_remark(remarks, NULL, "Left out %u that it has already.", report->copies);
    if (report->tracking_pixels)
        wf_remark(remarks, NULL, "Left out %u tracking pixel%s.", report->tracking_pixels,
                  wf_plural(report->tracking_pixels));
    if (report->skipped->len)
        wf_remark(remarks, NULL, "Skipped %u that could not be read.", report->skipped->len);
}

void wf_pool_removed_remarks(WfRemarks *remarks, guint pictures)
{
    wf_remark(remarks, NULL, "%u picture%s removed from the pool.", pictures,
              pictures == 1 ? " is" : "s are");
    wf_remark(remarks, NULL, "Concepts lose the examples among them. Your mail is not changed.");
}

char *wf_collection_text(const WfCollection *collection)
{
    if (collection->is_waiting)
        return g_strdup("The pictures in your mail will be collected when it is next read.");
    if (!collection->finished)
        return NULL;
    g_autofree char *when = wf_time_text(collection->finished);
    GString *text = g_string_new(NULL);
    if (collection->messages == 0)
        g_string_printf(text, "Collecting found no new mail with pictures (%s).", when);
    else
        g_string_printf(text, "Collecting added %u picture%s from %u message%s (%s).",
                        collection->added, wf_plural(collection->added), collection->messages,
                        wf_plural(collection->messages), when);
    if (collection->skipped)
        g_string_append_printf(text, " It skipped %u that could not be read.", collection->skipped);
    return g_string_free(text, FALSE);
}
