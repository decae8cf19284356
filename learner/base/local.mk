learner_libwhyfolder_a_SOURCES += learner/account.h
learner_libwhyfolder_a_SOURCES += learner/address.h
learner_libwhyfolder_a_SOURCES += learner/error.h
learner_libwhyfolder_a_SOURCES += learner/folder-name.h
learner_libwhyfolder_a_SOURCES += learner/helper.h
learner_libwhyfolder_a_SOURCES += learner/parallel.h
learner_libwhyfolder_a_SOURCES += learner/phrasing.h
learner_libwhyfolder_a_SOURCES += learner/settings.h
learner_libwhyfolder_a_SOURCES += learner/similar.h
learner_libwhyfolder_a_SOURCES += learner/workers.h

learner_libwhyfolder_a_SOURCES += learner/base/account.c
learner_libwhyfolder_a_SOURCES += learner/base/address.c
learner_libwhyfolder_a_SOURCES += learner/base/allowance.c learner/base/allowance.h
learner_libwhyfolder_a_SOURCES += learner/base/channel.c learner/base/channel.h
learner_libwhyfolder_a_SOURCES += learner/base/compare.h
learner_libwhyfolder_a_SOURCES += learner/base/error.c
learner_libwhyfolder_a_SOURCES += learner/base/fold.c learner/base/fold.h
learner_libwhyfolder_a_SOURCES += learner/base/folder-name.c
learner_libwhyfolder_a_SOURCES += learner/base/frame.c learner/base/frame.h
learner_libwhyfolder_a_SOURCES += learner/base/hash.c learner/base/hash.h
learner_libwhyfolder_a_SOURCES += learner/base/helper.c
learner_libwhyfolder_a_SOURCES += learner/base/parallel.c
learner_libwhyfolder_a_SOURCES += learner/base/phrasing.c
learner_libwhyfolder_a_SOURCES += learner/base/process.c learner/base/process.h
learner_libwhyfolder_a_SOURCES += learner/base/settings-defaults.h
learner_libwhyfolder_a_SOURCES += learner/base/settings-file.c learner/base/settings-file.h
learner_libwhyfolder_a_SOURCES += learner/base/settings.c
learner_libwhyfolder_a_SOURCES += learner/base/similar.c
learner_libwhyfolder_a_SOURCES += learner/base/spawner.c learner/base/spawner.h
learner_libwhyfolder_a_SOURCES += learner/base/vocabulary.c learner/base/vocabulary.h
learner_libwhyfolder_a_SOURCES += learner/base/worker.c learner/base/workers.c
learner_libwhyfolder_a_SOURCES += learner/base/urgent-words.c learner/base/urgent-words.h
learner_libwhyfolder_a_SOURCES += learner/base/urgent-words-find.c learner/base/urgent-words-private.h
learner_libwhyfolder_a_SOURCES += learner/base/urgent-words-fold.c

# The phrases are built in, so that no program can be without them, and installed to be read.
dist_pkgdata_DATA = learner/base/urgent-words.txt
nodist_learner_libwhyfolder_a_SOURCES = learner/base/urgent-words-text.c
CLEANFILES += learner/base/urgent-words-text.c
learner/base/urgent-words-text.c: learner/base/urgent-words.txt
	$(AM_V_GEN)$(MKDIR_P) learner/base && { \
	    echo 'const char wf_urgent_words_text[] ='; \
	    sed 's/[\\"]/\\&/g; s/.*/"&\\n"/' '$(srcdir)/learner/base/urgent-words.txt'; \
	    echo ';'; } > $@
learner_libwhyfolder_a_SOURCES += learner/base/special-names.h
