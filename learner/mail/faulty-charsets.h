/* Keeps two character sets away from GMime's decoding of headers.
 *
 * glibc's converters for UHC (CP949) and ISO-2022-CN-EXT step past an invalid sequence before they
 * report it. GMime 3.2 then skips one more byte, and so runs off the end of an encoded word or
 * parameter. That need not crash: it can copy other memory into the text, such as what is left of
 * another user's mail, so a worker process is no protection. No other converter of glibc 2.36 does
 * this on any one or two bytes, alone or after the common shift sequences. */
#pragma once

#include "learner/mail/header.h"

/* Whether GMime might find one of the two named in the header, however that is spelled. */
gboolean wf_names_faulty_charset(WfByteRange header);

/* Takes a header's value, and returns one that is safe to decode. UHC is read as EUC-KR, which it
 * extends. Otherwise such a value is left undecoded. */
char *wf_avoid_faulty_charsets(char *value);
