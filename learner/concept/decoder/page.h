/* A PDF's first page as a picture. */
#pragma once

#include "learner/base/frame.h"
#include "learner/concept/decoder/image.h"

/* With WF_REPLY_DONE, `image` receives the page on white, in 8-bit sRGB. */
WfReply wf_page_draw(GBytes *document, VipsImage **image);
