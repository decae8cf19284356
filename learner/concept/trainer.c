/* The reply is the trained WfConcept or, if it cannot be trusted with mail, only its WfReadiness as
 * a guint32. */
#include "learner/concept-helpers.h"

#include "learner/concept/line.h"
#include "learner/concept/protocol.h"
#include "learner/concept/train.h"

#include <sysexits.h>

int wf_trainer_serve(int socket)
{
    guint32 kind;
    g_autoptr(GBytes) request =
        wf_frame_receive(socket, &kind, WF_REPLY_BYTES_MAX, G_MAXINT64, NULL);
    if (!request || kind != WF_REQUEST_TRAINING)
        return EX_PROTOCOL;
    g_autofree WfConcept *given =
        wf_concept_read(g_bytes_get_data(request, NULL), g_bytes_get_size(request));
    if (!given)
        return EX_PROTOCOL;
    g_autofree double *scores = g_new(double, given->count);
    g_autofree WfConcept *trained =
        wf_concept_train(given->references, given->count, given->scorer, scores);
    guint32 readiness = wf_line_readiness(given->scorer, scores, given->references, given->count);
    g_autoptr(GBytes) reply = readiness == WF_READY
                                  ? g_bytes_new_static(trained, wf_concept_size(trained))
                                  : g_bytes_new_static(&readiness, sizeof readiness);
    return wf_frame_send(socket, WF_REPLY_DONE, reply, G_MAXINT64, NULL) ? EX_OK : EX_IOERR;
}
