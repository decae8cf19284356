#include "learner/concept-helpers.h"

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
    WfConcept *trained = wf_concept_train(given->references, given->count, given->scorer, NULL);
    g_autoptr(GBytes) reply = g_bytes_new_take(trained, wf_concept_size(trained));
    return wf_frame_send(socket, WF_REPLY_DONE, reply, G_MAXINT64, NULL) ? EX_OK : EX_IOERR;
}
