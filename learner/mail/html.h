/* What a reader sees of HTML. */
#pragma once

#include "learner/mail/visible.h"

void wf_html_init(void);

/* Adds the text of `html`, which is UTF-8, to `visible`, and the hosts of its links to `hosts`. */
void wf_html_read(WfByteRange html, WfVisible *visible, GPtrArray *hosts);
