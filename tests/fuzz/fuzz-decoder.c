/* The milter reads the replies of a decoder that a picture may have taken over. */
#include "learner/concept/concept.h"
#include "learner/concept/decoder.h"
#include "tests/fuzz/fuzz.h"

#include <sys/socket.h>
#include <unistd.h>

/* What fits in a socket's buffer with nobody reading. */
#define REPLIES_MAX (32 * 1024)

static void score(const WfDescriptor *picture)
{
    g_autofree WfConcept *model = wf_concept_new(2);
    for (WfComponent c = 0; c < WF_COMPONENTS; c++)
        model->metric.weights[c] = model->metric.units[c] = 1.0 / WF_COMPONENTS;
    model->spread = model->references[0].coefficient = 1;
    model->references[1].side = WF_SIDE_NO;
    for (model->scorer = 0; model->scorer < WF_SCORERS; model->scorer++) {
        double value = wf_concept_score(model, picture);
        g_assert(value >= 0 && value <= 1);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int ends[2];
    if (size > REPLIES_MAX || socketpair(AF_UNIX, SOCK_STREAM, 0, ends) < 0)
        return 0;
    gssize sent = send(ends[1], data, size, MSG_DONTWAIT);
    g_assert(sent == (gssize)size);
    close(ends[1]);

    for (gboolean with_thumbnail = size % 2;; with_thumbnail = !with_thumbnail) {
        WfDescription seen;
        g_autoptr(GBytes) thumbnail = NULL;
        g_autoptr(GError) error = NULL;
        if (!wf_decoder_receive(ends[0], G_MAXINT64, &seen, with_thumbnail ? &thumbnail : NULL,
                                &error)) {
            g_assert(error && !thumbnail);
            break;
        }
        score(&seen.descriptor);
    }
    close(ends[0]);
    return 0;
}
