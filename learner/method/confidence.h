/* A small logistic model of "the guess is right". It starts from weights that suit most mailboxes
 * and adapts, since every example is judged before it is learned. */
#pragma once

#include "learner/method/filing-history.h"

typedef enum {
    WF_INPUT_BIAS,
    WF_INPUT_MARGIN,
    WF_INPUT_LEAD,
    WF_INPUT_SCORE,
    WF_INPUT_UNSEEN,
    WF_INPUT_STRANGER,
    WF_INPUT_NEW_DOMAIN,
    WF_INPUT_FOLDER_SIZE,
    WF_INPUT_FOLDER_SURPRISE,
    WF_INPUT_FOLDER_RECORD,
    WF_INPUT_MAILBOX_RECORD,
    WF_INPUT_SENDER_AGREES,
    WF_INPUT_SENDER_DISAGREES,
    WF_INPUT_PEOPLE_AGREE,
    WF_INPUT_PEOPLE_DISAGREE,
    WF_INPUT_THREAD_AGREES,
    WF_INPUT_THREAD_DISAGREES,
    WF_CONFIDENCE_INPUTS,
} WfConfidenceInput;

/* How often something has been right lately. Both counts fade as new cases are added. */
typedef struct {
    float right, tried;
} WfRecord;

/* `memory` is roughly the number of recent cases that the record reflects. */
void wf_record_add(WfRecord *record, gboolean right, float memory);

/* What is known about one guess. */
typedef struct {
    guint32 folder;
    double score;
    double margin; /* over the next best folder */
    double lead;   /* over the one after that */
    double unseen;
    gboolean new_domain; /* no example came from the sender's */
    const WfFilingHistories *histories;
    guint32 folder_examples;
    double folder_surprise;
    WfRecord folder_record, mailbox_record;
} WfEvidence;

typedef struct {
    double inputs[WF_CONFIDENCE_INPUTS];
} WfConfidenceInputs;

/* How far this mailbox has moved each weight from where it started. */
typedef struct {
    float shifts[WF_CONFIDENCE_INPUTS];
} WfCalibration;

/* Where the weights start under the linear method. */
extern const double wf_linear_confidence_weights[WF_CONFIDENCE_INPUTS];

/* How much better than its confidence a guess turned out. It counts for more the surer the guess
 * was, since only sure guesses move mail. `right` is 1, 0 or the chance that it was right. */
double wf_surprise(double confidence, double right);

WfConfidenceInputs wf_confidence_inputs_of(const WfEvidence *evidence);
double wf_confidence(const double *starting_weights, const WfCalibration *calibration,
                     const WfConfidenceInputs *inputs);
void wf_calibration_adapt(const double *starting_weights, WfCalibration *calibration,
                          const WfConfidenceInputs *inputs, double right);
