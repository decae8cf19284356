# Every check program is a GLib test, and reports each of its cases through TAP.
TESTS += $(check_PROGRAMS)
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
AM_TESTS_ENVIRONMENT = export G_TEST_SRCDIR='$(abs_srcdir)' G_TEST_BUILDDIR='$(abs_builddir)';

# `make check` goes on to the command-line tests; `make check CLI_TESTS=` stops before them.
CLI_TESTS = $(srcdir)/tests/cli
PYTEST = /usr/bin/python3 -B -m pytest

check-local: all
	$(srcdir)/tests/layers
	test -z '$(CLI_TESTS)' || WHYFOLDER_BUILD='$(abs_builddir)' $(PYTEST) $(CLI_TESTS)

# Whole directories are distributed, so that a new test needs no line here.
EXTRA_DIST += tests/conftest.py tests/pytest.ini tests/support tests/cli tests/fuzz
EXTRA_DIST += tests/layers tests/run tests/stages.sh

# For tests/fuzz/run, in a build that is instrumented for it.
.PHONY: fuzzer
fuzzer: learner/libwhyfolder.a tools/libweb.a
	$(COMPILE) -fsanitize=fuzzer -o fuzz-$(NAME) $(srcdir)/tests/fuzz/fuzz-$(NAME).c \
	    tools/libweb.a $(LDADD)

if CONCEPTS
check_PROGRAMS += tests/unit/test-concept tests/unit/test-decoder tests/unit/test-view
tests_unit_test_concept_LDADD = $(TEACHING_LIBS)
tests_unit_test_decoder_LDADD = $(DECODING_LIBS)
tests_unit_test_view_LDADD = $(TEACHING_LIBS)
endif

dist-hook:
	find '$(distdir)' -name __pycache__ -prune -exec rm -rf {} +

check_PROGRAMS += tests/unit/test-folder-name
check_PROGRAMS += tests/unit/test-settings
check_PROGRAMS += tests/unit/test-bayes
check_PROGRAMS += tests/unit/test-method
check_PROGRAMS += tests/unit/test-ripper
check_PROGRAMS += tests/unit/test-words
check_PROGRAMS += tests/unit/test-similar
check_PROGRAMS += tests/unit/test-term
check_PROGRAMS += tests/unit/test-term-match
check_PROGRAMS += tests/unit/test-dmarc
EXTRA_DIST += tests/server
check_PROGRAMS += tests/unit/test-read
check_PROGRAMS += tests/unit/test-read-limits
check_PROGRAMS += tests/unit/test-source
check_PROGRAMS += tests/unit/test-move-record
check_PROGRAMS += tests/unit/test-sieve
check_PROGRAMS += tests/unit/test-stamp

# The Python tests run this one.
noinst_PROGRAMS = tests/drivers/refile

# Benchmarks are built on demand: make tests/bench/NAME
EXTRA_PROGRAMS = tests/bench/paper tests/bench/ripper tests/bench/idle-milter
tests_bench_idle_milter_LDADD = $(MILTER_LIBS)
tests_bench_paper_SOURCES = tests/bench/paper.c tests/bench/corpus.c tests/bench/corpus.h
tests_bench_paper_SOURCES += tests/bench/participant.c tests/bench/participant.h
tests_bench_paper_SOURCES += tests/bench/model.c tests/bench/model.h
tests_bench_ripper_SOURCES = tests/bench/ripper.c tests/bench/corpus.c tests/bench/corpus.h
CLEANFILES += $(EXTRA_PROGRAMS)
EXTRA_DIST += tests/bench/jrip
EXTRA_DIST += tests/bench/closed_loop.py tests/bench/moves.py
EXTRA_DIST += tests/bench/chain.py tests/bench/milter.py
EXTRA_DIST += tests/bench/peers.py tests/bench/rspamd.conf tests/bench/scale.py
EXTRA_DIST += tests/bench/concepts.py
check_PROGRAMS += tests/unit/test-store tests/unit/test-workers
check_PROGRAMS += tests/unit/test-doveadm
check_PROGRAMS += tests/unit/test-keyword-scores
EXTRA_DIST += tests/install
check_PROGRAMS += tests/unit/test-web
tests_unit_test_web_LDADD = tools/libweb.a $(LDADD)
EXTRA_DIST += tests/browser
EXTRA_DIST += tests/bench/imap.py
EXTRA_DIST += tests/bench/watch.py tests/bench/web.py
EXTRA_DIST += tests/bench/README.md tests/bench/sorting.py
check_PROGRAMS += tests/unit/test-layout
EXTRA_DIST += tests/endure tests/fixtures tests/threads
EXTRA_DIST += tests/README.md
