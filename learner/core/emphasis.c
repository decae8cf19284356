#include "learner/emphasis.h"

static const struct {
    const char *name, *description;
} emphases[WF_EMPHASES] = {
    [WF_EMPHASIS_IGNORED] = {"ignored", "is ignored"},
    [WF_EMPHASIS_AGAINST] = {"against", "counts against"},
    [WF_EMPHASIS_WEAKEST] = {"weakest", "counts a quarter as much for"},
    [WF_EMPHASIS_WEAKER] = {"weaker", "counts half as much for"},
    [WF_EMPHASIS_NONE] = {"none", "counts only as your mail shows for"},
    [WF_EMPHASIS_FAINT] = {"faint", "is a faint keyword for"},
    [WF_EMPHASIS_NORMAL] = {"normal", "is a keyword for"},
    [WF_EMPHASIS_STRONG] = {"strong", "is a strong keyword for"},
    [WF_EMPHASIS_STRONGEST] = {"strongest", "is a deciding keyword for"},
};

const char *wf_emphasis_name(WfEmphasis emphasis)
{
    return emphases[emphasis].name;
}

const char *wf_emphasis_describe(WfEmphasis emphasis)
{
    return emphases[emphasis].description;
}
