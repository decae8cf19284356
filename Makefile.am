AM_CPPFLAGS = -I$(srcdir) -include config.h \
	-DWF_SYSCONFDIR='"$(sysconfdir)"' -DWF_LIBEXECDIR='"$(pkglibexecdir)"' \
	-DWF_LOCALSTATEDIR='"$(localstatedir)"' -DWF_BINDIR='"$(bindir)"' \
	-DWF_DATADIR='"$(pkgdatadir)"' \
	$(GLIB_CFLAGS) $(GMIME_CFLAGS) $(XML_CFLAGS) $(PCRE_CFLAGS) $(PSL_CFLAGS) \
	$(LMDB_CFLAGS) $(NLOPT_CFLAGS) $(JANSSON_CFLAGS) \
	$(SEAL_CFLAGS)

# Fused multiply-adds would make one store give different verdicts on different processors.
AM_CFLAGS = -std=c11 -pthread -ffp-contract=off -fstack-protector-strong \
	-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla $(WERROR)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

LDADD = learner/libwhyfolder.a \
	$(GMIME_LIBS) $(XML_LIBS) $(STEMMER_LIBS) $(PSL_LIBS) $(PCRE_LIBS) $(LMDB_LIBS) $(NLOPT_LIBS) \
	$(JANSSON_LIBS) $(CAP_LIBS) $(SEAL_LIBS) $(GLIB_LIBS) -lm

bin_PROGRAMS =
sbin_PROGRAMS =
pkglibexec_PROGRAMS =
check_PROGRAMS =
noinst_LIBRARIES = learner/libwhyfolder.a
learner_libwhyfolder_a_SOURCES =
dist_man_MANS =
TESTS =
EXTRA_DIST = NEWS.md
CLEANFILES =

include learner/local.mk
include milter/local.mk
include tools/local.mk
include tools/concept/local.mk
include tools/web/local.mk
include man/local.mk
include contrib/local.mk
include tests/local.mk

# make tidy FILES='learner/base/error.c ...'
.PHONY: tidy
tidy: config.h $(BUILT_SOURCES)
	printf '$(srcdir)/%s\n' $(FILES) | xargs -P "$$(nproc)" -I {} \
	    clang-tidy --quiet {} -- $(DEFS) -I. $(AM_CPPFLAGS) $(AM_CFLAGS) -fno-caret-diagnostics
