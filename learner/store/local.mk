learner_libwhyfolder_a_SOURCES += learner/store/tables.h learner/store/private.h
learner_libwhyfolder_a_SOURCES += learner/store/store.c learner/store/store.h
learner_libwhyfolder_a_SOURCES += learner/store/txn.c learner/store/commit.c learner/store/lock.c
learner_libwhyfolder_a_SOURCES += learner/store/journal.c learner/store/journal.h
learner_libwhyfolder_a_SOURCES += learner/store/folders.c learner/store/folders.h
learner_libwhyfolder_a_SOURCES += learner/store/examples.c learner/store/examples.h
learner_libwhyfolder_a_SOURCES += learner/store/names.c learner/store/names.h
learner_libwhyfolder_a_SOURCES += learner/store/advice.c learner/store/advice.h
