/* whyfolder-trainer: trains one concept, for programs that do not link LAPACKE. */
#include "learner/concept/protocol.h"
#include "learner/concept/train.h"

#include <stdio.h>
#include <sysexits.h>
#include <unistd.h>

int main(int argc, G_GNUC_UNUSED char **argv)
{
    if (argc > 1 || isatty(STDIN_FILENO)) {
        fputs("whyfolder-trainer is started by whyfolder: see whyfolder-concept(1)\n", stderr);
        return EX_USAGE;
    }
    guint32 kind;
    g_autoptr(GBytes) request =
        wf_frame_receive(STDIN_FILENO, &kind, WF_REPLY_BYTES_MAX, G_MAXINT64, NULL);
    if (!request || kind != WF_REQUEST_TRAINING)
        return EX_PROTOCOL;
    g_autofree WfConcept *given =
        wf_concept_read(g_bytes_get_data(request, NULL), g_bytes_get_size(request));
    if (!given)
        return EX_PROTOCOL;
    WfConcept *trained = wf_concept_train(given->references, given->count, given->scorer, NULL);
    g_autoptr(GBytes) reply = g_bytes_new_take(trained, wf_concept_size(trained));
    return wf_frame_send(STDIN_FILENO, WF_REPLY_DONE, reply, G_MAXINT64, NULL) ? EX_OK : EX_IOERR;
}
