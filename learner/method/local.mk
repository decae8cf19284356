learner_libwhyfolder_a_SOURCES += learner/method/bayes.c learner/method/bayes.h
learner_libwhyfolder_a_SOURCES += learner/method/bayes-solve.c learner/method/bayes-solve.h
learner_libwhyfolder_a_SOURCES += learner/method/ripper.c learner/method/ripper.h
learner_libwhyfolder_a_SOURCES += learner/method/ripper-cover.c learner/method/ripper-cover.h
learner_libwhyfolder_a_SOURCES += learner/method/ripper-grow.c learner/method/ripper-grow.h
learner_libwhyfolder_a_SOURCES += learner/method/ripper-table.c learner/method/ripper-table.h
