learner_libwhyfolder_a_SOURCES += learner/error.c learner/error.h
