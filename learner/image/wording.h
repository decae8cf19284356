/* What a reason says about a message's pictures. */
#pragma once

#include "learner/text/document.h"

/* New sentences that say what the pictures look like, such as "scan.jpg looks like a receipt.",
 * and which of them were left out of account. NULL with nothing to say. */
char *wf_pictures_sentences(const WfDocument *document);
