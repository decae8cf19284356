learner_libwhyfolder_a_SOURCES += learner/proposals.h
learner_libwhyfolder_a_SOURCES += learner/ops/proposals/accept.c
learner_libwhyfolder_a_SOURCES += learner/ops/proposals/accounts.c learner/ops/proposals/accounts.h
learner_libwhyfolder_a_SOURCES += learner/ops/proposals/names.c learner/ops/proposals/names.h
learner_libwhyfolder_a_SOURCES += learner/ops/proposals/propose.c
learner_libwhyfolder_a_SOURCES += learner/ops/proposals/senders.c learner/ops/proposals/senders.h
learner_libwhyfolder_a_SOURCES += learner/ops/proposals/traits.c learner/ops/proposals/traits.h
