/* The last stage of an import: the pool of pictures follows the mail. */
#include "learner/ops/import/pictures.h"

#include "learner/ops/concepts/collect.h"

void wf_scan_follow_pictures(WfScan *scan, WfMailbox *mailbox, WfProgressFunc progress)
{
    if (!wf_pool_is_in_use(mailbox))
        return;
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(WfMailCopy));
    for (guint i = 0; i < scan->copies->len; i++) {
        const WfCopy *copy = &g_array_index(scan->copies, WfCopy, i);
        WfFolderRole role = copy->folder->role;
        WfMailCopy found = {copy->id, {0, copy->folder->source, *copy->message}};
        if (copy->identified && role != WF_ROLE_TRASH && role != WF_ROLE_JUNK)
            g_array_append_val(copies, found);
    }
    g_autoptr(GError) error = NULL;
    if (!wf_pool_follow_mail(mailbox, copies, progress, &scan->report->pictures, &error))
        g_ptr_array_add(scan->report->problems,
                        g_strconcat("cannot examine the mail's pictures: ", error->message, NULL));
}
