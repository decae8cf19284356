learner_libwhyfolder_a_SOURCES += learner/error.c learner/error.h
learner_libwhyfolder_a_SOURCES += learner/helper.c learner/helper.h
