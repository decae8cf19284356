learner_libwhyfolder_a_SOURCES += learner/explanation.h
learner_libwhyfolder_a_SOURCES += learner/verdict.h

learner_libwhyfolder_a_SOURCES += learner/explain/by-keywords.c
learner_libwhyfolder_a_SOURCES += learner/explain/by-rules.c
learner_libwhyfolder_a_SOURCES += learner/explain/by-similar.c
learner_libwhyfolder_a_SOURCES += learner/explain/clues.c learner/explain/clues.h
learner_libwhyfolder_a_SOURCES += learner/explain/explanation.c
learner_libwhyfolder_a_SOURCES += learner/explain/fixes.c
learner_libwhyfolder_a_SOURCES += learner/explain/inquiry.h
learner_libwhyfolder_a_SOURCES += learner/explain/marked.c learner/explain/marked.h
learner_libwhyfolder_a_SOURCES += learner/explain/notes.c
learner_libwhyfolder_a_SOURCES += learner/explain/reason.c learner/explain/reason.h
learner_libwhyfolder_a_SOURCES += learner/explain/shares.c learner/explain/shares.h
learner_libwhyfolder_a_SOURCES += learner/explain/user-matches.c learner/explain/user-matches.h
learner_libwhyfolder_a_SOURCES += learner/explain/verdict-private.h
learner_libwhyfolder_a_SOURCES += learner/explain/verdict.c
learner_libwhyfolder_a_SOURCES += learner/explain/wording.c
