#include "tools/report/sorted.h"

json_t *wf_report_sorted(const WfSortedMessage *message)
{
    return json_pack("{so so so so so so so}", "file", wf_json_text(message->path), "from",
                     wf_json_text(message->from), "subject", wf_json_text(message->subject),
                     "folder", wf_json_text(message->folder), "reason",
                     wf_json_text(message->reason), "stays", wf_json_text(message->stays),
                     "moved_to", wf_json_text(message->new_path));
}
