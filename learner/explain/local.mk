learner_libwhyfolder_a_SOURCES += learner/explain/reason.c learner/explain/reason.h
learner_libwhyfolder_a_SOURCES += learner/explain/clues.c learner/explain/clues.h
