/* A small logistic model of "the guess is right". It starts from weights that suit most mailboxes
 * and adapts, since every example is judged before it is learned. */
#pragma once

#include "learner/method/filing-history.h"

typedef enum {
    WF_SIGN_BIAS,
    WF_SIGN_MARGIN,
    WF_SIGN_LEAD,
    WF_SIGN_SCORE,
    WF_SIGN_UNSEEN,
    WF_SIGN_STRANGER,
    WF_SIGN_NEW_DOMAIN,
    WF_SIGN_FOLDER_SIZE,
    WF_SIGN_FOLDER_SURPRISE,
    WF_SIGN_FOLDER_RECORD,
    WF_SIGN_MAILBOX_RECORD,
    WF_SIGN_SENDER_AGREES,
    WF_SIGN_SENDER_DISAGREES,
    WF_SIGN_PEOPLE_AGREE,
    WF_SIGN_PEOPLE_DISAGREE,
    WF_SIGN_THREAD_AGREES,
    WF_SIGN_THREAD_DISAGREES,
    WF_SIGNS,
} WfSign;

/* How often something has been right lately: both counts fade as new cases come. */
typedef struct {
    float right, tried;
} WfRecord;

/* `memory` is roughly how many cases it reaches back. */
void wf_record_add(WfRecord *record, gboolean right, float memory);

/* What is known about one guess. */
typedef struct {
    guint32 folder;
    double score;
    double margin; /* over the next best folder */
    double lead;   /* over the one after that */
    double unseen;
    gboolean new_domain; /* no example came from the sender's */
    const WfTrails *trails;
    guint32 folder_examples;
    double folder_surprise;
    WfRecord folder_record, mailbox_record;
} WfEvidence;

typedef struct {
    double signs[WF_SIGNS];
} WfSigns;

/* How far this mailbox has moved each weight from where it started. */
typedef struct {
    float shifts[WF_SIGNS];
} WfCalibration;

/* Where the weights start under the linear method. */
extern const double wf_linear_sign_weights[WF_SIGNS];

/* How much better than its confidence a guess turned out. It counts for more the surer the guess
 * was, since only sure guesses move mail. */
double wf_surprise(double confidence, gboolean right);

WfSigns wf_signs_of(const WfEvidence *evidence);
double wf_confidence(const double *starting_weights, const WfCalibration *calibration,
                     const WfSigns *signs);
void wf_calibration_adapt(const double *starting_weights, WfCalibration *calibration,
                          const WfSigns *signs, gboolean right);
