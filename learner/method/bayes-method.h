/* bayes.h as a method. A feature's row holds, for each folder, how many examples there have it. */
#pragma once

#include "learner/method/bayes.h"
#include "learner/method/model.h"

/* As in the paper, it sees only words, the sender and the set of people. */
gboolean wf_bayes_sees(guint64 key);

/* The folders that have had an example, or two if there are fewer. */
guint wf_bayes_count_folders(const WfModel *model);

/* `folders` is that count. */
WfBayesFolder wf_bayes_folder(const WfModel *model, guint32 folder, guint folders);

/* Zeros for a feature that it does not see. */
WfBayesCount wf_bayes_having(const WfRow *row, guint32 folder);
