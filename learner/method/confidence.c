#include "learner/method/confidence.h"

#include <math.h>

/* Fitted on public mailboxes, with most regard for sure guesses (tests/bench/README.md). Those are
 * mostly one company's mail, so the weight of a new domain is set by judgement. */
const double wf_linear_confidence_weights[WF_CONFIDENCE_INPUTS] = {
    [WF_INPUT_BIAS] = -2.32,
    [WF_INPUT_MARGIN] = 3.25,
    [WF_INPUT_LEAD] = 2.1,
    [WF_INPUT_SCORE] = -0.95,
    [WF_INPUT_STRANGER] = -0.15,
    [WF_INPUT_NEW_DOMAIN] = -0.6,
    [WF_INPUT_FOLDER_SIZE] = -0.33,
    [WF_INPUT_FOLDER_SURPRISE] = 0.1,
    [WF_INPUT_FOLDER_RECORD] = 0.33,
    [WF_INPUT_MAILBOX_RECORD] = 0.27,
    [WF_INPUT_SENDER_AGREES] = 0.1,
    [WF_INPUT_SENDER_DISAGREES] = -0.53,
    [WF_INPUT_PEOPLE_DISAGREE] = -0.26,
    [WF_INPUT_THREAD_AGREES] = 0.4,
    [WF_INPUT_THREAD_DISAGREES] = -1.1,
};

#define ADAPTATION_RATE 0.002

/* A folder's size is measured relative to a usual size. Outside these bounds, a further difference
 * in size says nothing more. */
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

/* A good record was earned on familiar mail. For mail from a new domain, it counts for no more than
 * an ordinary record. */
static double log_odds(WfRecord record, gboolean new_domain)
{
    double odds = (record.right + 1.0) / (record.tried - record.right + 1.0);
    return log(new_domain ? fmin(odds, ORDINARY_ODDS) : odds);
}

WfConfidenceInputs wf_confidence_inputs_of(const WfEvidence *evidence)
{
    GArray *const *entries = evidence->histories->entries;
    WfFilingKeyKind thread_filing_key =
        entries[WF_FILING_KEY_THREAD]->len ? WF_FILING_KEY_THREAD : WF_FILING_KEY_SUBJECT;
    WfSplit sender = wf_filing_history_lately(entries[WF_FILING_KEY_SENDER], evidence->folder);
    WfSplit people = wf_filing_history_lately(entries[WF_FILING_KEY_PEOPLE], evidence->folder);
    WfSplit thread = wf_filing_history_lately(entries[thread_filing_key], evidence->folder);
    return (WfConfidenceInputs){{
        [WF_INPUT_BIAS] = 1,
        [WF_INPUT_MARGIN] = sqrt(evidence->margin),
        [WF_INPUT_LEAD] = sqrt(evidence->lead),
        [WF_INPUT_SCORE] = evidence->score,
        [WF_INPUT_UNSEEN] = evidence->unseen,
        [WF_INPUT_STRANGER] = entries[WF_FILING_KEY_SENDER]->len == 0,
        [WF_INPUT_NEW_DOMAIN] = evidence->new_domain,
        [WF_INPUT_FOLDER_SIZE] =
            log(CLAMP(evidence->folder_examples, FEW_EXAMPLES, MANY_EXAMPLES) / USUAL_EXAMPLES),
        [WF_INPUT_FOLDER_SURPRISE] = evidence->folder_surprise,
        [WF_INPUT_FOLDER_RECORD] = log_odds(evidence->folder_record, evidence->new_domain),
        [WF_INPUT_MAILBOX_RECORD] = log_odds(evidence->mailbox_record, evidence->new_domain),
        [WF_INPUT_SENDER_AGREES] = log1p(sender.here),
        [WF_INPUT_SENDER_DISAGREES] = log1p(sender.elsewhere),
        [WF_INPUT_PEOPLE_AGREE] = log1p(people.here),
        [WF_INPUT_PEOPLE_DISAGREE] = log1p(people.elsewhere),
        [WF_INPUT_THREAD_AGREES] = log1p(thread.here),
        [WF_INPUT_THREAD_DISAGREES] = log1p(thread.elsewhere),
    }};
}

double wf_confidence(const double *starting_weights, const WfCalibration *calibration,
                     const WfConfidenceInputs *inputs)
{
    double sum = 0;
    for (WfConfidenceInput input = 0; input < WF_CONFIDENCE_INPUTS; input++)
        sum += (starting_weights[input] + calibration->shifts[input]) * inputs->inputs[input];
    return isnan(sum) ? 0 : 1 / (1 + exp(-sum));
}

double wf_surprise(double confidence, double right)
{
    return (right - confidence) * confidence * confidence;
}

void wf_calibration_adapt(const double *starting_weights, WfCalibration *calibration,
                          const WfConfidenceInputs *inputs, double right)
{
    double surprise = wf_surprise(wf_confidence(starting_weights, calibration, inputs), right);
    for (WfConfidenceInput input = 0; input < WF_CONFIDENCE_INPUTS; input++)
        calibration->shifts[input] += (float)(ADAPTATION_RATE * surprise * inputs->inputs[input]);
}
