/* The hosts that a message links to. */
#pragma once

#include "learner/mail/header.h"

/* Adds to `hosts` a new string for each host that it lacks, of the web addresses in UTF-8 text. */
void wf_links_find(GPtrArray *hosts, const char *text);
