/* How alike in content two messages of one sender or list are. It works on lessons, which every
 * method has, so habits and blocks do not depend on the method. */
#pragma once

#include "learner/method/lesson.h"
#include "learner/text/key-index.h"

/* One message, made ready to be compared with many. */
typedef struct {
    const WfLesson *lesson; /* borrowed */
    WfKeyIndex numbers;     /* of its features, from 1 */
    double length;          /* of its vector's content features */
} WfComparand;

void wf_comparand_init(WfComparand *comparand, const WfLesson *lesson);
void wf_comparand_clear(WfComparand *comparand);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfComparand, wf_comparand_clear)

/* The cosine of the two, from 0 to 1, without the features that say who wrote to whom. */
double wf_likeness_to(const WfComparand *comparand, const WfLesson *other);
