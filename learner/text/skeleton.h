/* Spellings by which names and domains that look alike to a reader come out the same. */
#pragma once

#include <glib.h>

/* A new list of the words of a display name or a host, each in lower case, without accents, and
 * with one letter for all that are easily confused: "PayPa1" and "paypal" give the same. Words such
 * as "support" and "mail", which any sender may use, are left out. */
GStrv wf_skeleton_words(const char *text);

/* The part of an address's host that its owner registered: "shop.co.uk" for ana@mail.shop.co.uk. It
 * points into `address`, and is NULL if there is none. */
const char *wf_registered_domain(const char *address);
