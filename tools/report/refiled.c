#include "tools/report/refiled.h"

/* So many of the messages that stay are named, and the rest are counted. */
#define STAYING_SHOWN 10

json_t *wf_report_refiled(const WfRefiled *refiled)
{
    json_t *created = json_array();
    for (guint i = 0; i < refiled->created->len; i++)
        json_array_append_new(created, wf_json_text(refiled->created->pdata[i]));
    json_t *messages = json_array();
    for (guint i = 0; i < refiled->messages->len; i++) {
        const WfRefiledMessage *message = refiled->messages->pdata[i];
        json_array_append_new(
            messages,
            json_pack("{so so so sb so}", "subject", wf_json_text(message->subject), "was_in",
                      wf_json_text(message->was_in), "folder", wf_json_text(message->folder),
                      "moved", message->moved, "stays", wf_json_text(message->stays)));
    }
    return json_pack("{so so}", "created", created, "messages", messages);
}

void wf_refiled_remarks(WfRemarks *remarks, const WfRefiled *refiled, gboolean dry_run)
{
    for (guint i = 0; i < refiled->created->len; i++)
        wf_remark(remarks, NULL, "%s the folder %s.", dry_run ? "It would create" : "Created",
                  (char *)refiled->created->pdata[i]);
    if (refiled->moved)
        wf_remark(remarks, dry_run ? NULL : "\"whyfolder undo\" takes it all back",
                  "%s %u message%s.", dry_run ? "It would move" : "Moved", refiled->moved,
                  wf_plural(refiled->moved));
    guint staying = 0;
    guint in_place = 0;
    for (guint i = 0; i < refiled->messages->len; i++) {
        const WfRefiledMessage *message = refiled->messages->pdata[i];
        in_place += !message->stays && !message->moved;
        if (message->stays && ++staying <= STAYING_SHOWN)
            wf_remark(remarks, NULL, "\"%s\" %s moved: %s.", message->subject,
                      dry_run ? "would not be" : "was not", message->stays);
    }
    if (staying > STAYING_SHOWN)
        wf_remark(remarks, NULL, "Another %u cannot be moved either.", staying - STAYING_SHOWN);
    if (in_place)
        wf_remark(remarks, NULL, "%u message%s there already.", in_place,
                  in_place == 1 ? " lies" : "s lie");
}
