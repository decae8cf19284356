#include "learner/method/confidence.h"

#include <math.h>

/* Fitted on public mailboxes, with most regard for sure guesses (tests/bench/README.md). Those are
 * mostly one company's mail, so the weight of a new domain is set by judgement. */
const double wf_linear_sign_weights[WF_SIGNS] = {
    [WF_SIGN_BIAS] = -2.35,
    [WF_SIGN_MARGIN] = 3.25,
    [WF_SIGN_LEAD] = 2.1,
    [WF_SIGN_SCORE] = -0.95,
    [WF_SIGN_STRANGER] = -0.15,
    [WF_SIGN_NEW_DOMAIN] = -0.6,
    [WF_SIGN_FOLDER_SIZE] = -0.33,
    [WF_SIGN_FOLDER_SURPRISE] = 0.1,
    [WF_SIGN_FOLDER_RECORD] = 0.33,
    [WF_SIGN_MAILBOX_RECORD] = 0.27,
    [WF_SIGN_SENDER_AGREES] = 0.1,
    [WF_SIGN_SENDER_DISAGREES] = -0.53,
    [WF_SIGN_PEOPLE_DISAGREE] = -0.26,
    [WF_SIGN_THREAD_AGREES] = 0.4,
    [WF_SIGN_THREAD_DISAGREES] = -1.1,
};

#define ADAPTATION_RATE 0.002

/* A folder's size is measured against the usual one, and tells no more outside these bounds. */
#define USUAL_EXAMPLES 100.0
#define FEW_EXAMPLES 10
#define MANY_EXAMPLES 1000

/* The record of an ordinary mailbox: right three times in four. */
#define ORDINARY_ODDS 3

void wf_record_add(WfRecord *record, gboolean right, float memory)
{
    float kept = 1 - 1 / memory;
    record->right = record->right * kept + (right ? 1.0F : 0.0F);
    record->tried = record->tried * kept + 1;
}

/* A fine record was earned on familiar mail, and says little of mail from somewhere new. */
static double log_odds(WfRecord record, gboolean new_domain)
{
    double odds = (record.right + 1.0) / (record.tried - record.right + 1.0);
    return log(new_domain ? fmin(odds, ORDINARY_ODDS) : odds);
}

WfSigns wf_signs_of(const WfEvidence *evidence)
{
    GArray *const *marks = evidence->trails->marks;
    WfTie thread_tie = marks[WF_TIE_THREAD]->len ? WF_TIE_THREAD : WF_TIE_SUBJECT;
    WfSplit sender = wf_trail_lately(marks[WF_TIE_SENDER], evidence->folder);
    WfSplit people = wf_trail_lately(marks[WF_TIE_PEOPLE], evidence->folder);
    WfSplit thread = wf_trail_lately(marks[thread_tie], evidence->folder);
    return (WfSigns){{
        [WF_SIGN_BIAS] = 1,
        [WF_SIGN_MARGIN] = sqrt(evidence->margin),
        [WF_SIGN_LEAD] = sqrt(evidence->lead),
        [WF_SIGN_SCORE] = evidence->score,
        [WF_SIGN_UNSEEN] = evidence->unseen,
        [WF_SIGN_STRANGER] = marks[WF_TIE_SENDER]->len == 0,
        [WF_SIGN_NEW_DOMAIN] = evidence->new_domain,
        [WF_SIGN_FOLDER_SIZE] =
            log(CLAMP(evidence->folder_examples, FEW_EXAMPLES, MANY_EXAMPLES) / USUAL_EXAMPLES),
        [WF_SIGN_FOLDER_SURPRISE] = evidence->folder_surprise,
        [WF_SIGN_FOLDER_RECORD] = log_odds(evidence->folder_record, evidence->new_domain),
        [WF_SIGN_MAILBOX_RECORD] = log_odds(evidence->mailbox_record, evidence->new_domain),
        [WF_SIGN_SENDER_AGREES] = log1p(sender.here),
        [WF_SIGN_SENDER_DISAGREES] = log1p(sender.elsewhere),
        [WF_SIGN_PEOPLE_AGREE] = log1p(people.here),
        [WF_SIGN_PEOPLE_DISAGREE] = log1p(people.elsewhere),
        [WF_SIGN_THREAD_AGREES] = log1p(thread.here),
        [WF_SIGN_THREAD_DISAGREES] = log1p(thread.elsewhere),
    }};
}

double wf_confidence(const double *starting_weights, const WfCalibration *calibration,
                     const WfSigns *signs)
{
    double sum = 0;
    for (WfSign sign = 0; sign < WF_SIGNS; sign++)
        sum += (starting_weights[sign] + calibration->shifts[sign]) * signs->signs[sign];
    return isnan(sum) ? 0 : 1 / (1 + exp(-sum));
}

double wf_surprise(double confidence, gboolean right)
{
    return ((right ? 1 : 0) - confidence) * confidence * confidence;
}

void wf_calibration_adapt(const double *starting_weights, WfCalibration *calibration,
                          const WfSigns *signs, gboolean right)
{
    double surprise = wf_surprise(wf_confidence(starting_weights, calibration, signs), right);
    for (WfSign sign = 0; sign < WF_SIGNS; sign++)
        calibration->shifts[sign] += (float)(ADAPTATION_RATE * surprise * signs->signs[sign]);
}
