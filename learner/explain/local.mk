learner_libwhyfolder_a_SOURCES += learner/explain/advised.c learner/explain/advised.h
learner_libwhyfolder_a_SOURCES += learner/explain/reason.c learner/explain/reason.h
learner_libwhyfolder_a_SOURCES += learner/explain/confusions.c learner/explain/confusions.h
learner_libwhyfolder_a_SOURCES += learner/explain/search.c learner/explain/search.h
learner_libwhyfolder_a_SOURCES += learner/explain/clues.c learner/explain/clues.h
