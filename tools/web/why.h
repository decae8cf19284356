/* Laying out an explanation on a message's page: marked words, bars and tabs. */
#pragma once

#include "learner/explanation.h"
#include "tools/web/request.h"

void wf_why_show(WfRequest *request, const WfExplanation *explanation, WfStyle style);
