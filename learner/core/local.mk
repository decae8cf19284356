learner_libwhyfolder_a_SOURCES += learner/core/mailbox-private.h
learner_libwhyfolder_a_SOURCES += learner/core/options.c learner/core/options.h
learner_libwhyfolder_a_SOURCES += learner/core/snapshot.c learner/core/snapshot.h
learner_libwhyfolder_a_SOURCES += learner/core/training.c learner/core/training.h
learner_libwhyfolder_a_SOURCES += learner/core/change.c learner/core/change.h
learner_libwhyfolder_a_SOURCES += learner/core/targets.c learner/core/targets.h
learner_libwhyfolder_a_SOURCES += learner/core/decision.c learner/core/decision.h
learner_libwhyfolder_a_SOURCES += learner/core/intake.c learner/core/intake.h
