learner_libwhyfolder_a_SOURCES += learner/spool.h

learner_libwhyfolder_a_SOURCES += learner/store/checksum.c learner/store/checksum.h
learner_libwhyfolder_a_SOURCES += learner/store/commit.c
learner_libwhyfolder_a_SOURCES += learner/store/examples.c learner/store/examples.h
learner_libwhyfolder_a_SOURCES += learner/store/folders.c learner/store/folders.h
learner_libwhyfolder_a_SOURCES += learner/store/guard.c learner/store/guard.h
learner_libwhyfolder_a_SOURCES += learner/store/journal.c learner/store/journal.h
learner_libwhyfolder_a_SOURCES += learner/store/lock.c
learner_libwhyfolder_a_SOURCES += learner/store/migrate.c learner/store/migrate.h
learner_libwhyfolder_a_SOURCES += learner/store/names.c learner/store/names.h
learner_libwhyfolder_a_SOURCES += learner/store/private.h
learner_libwhyfolder_a_SOURCES += learner/store/spool.c
learner_libwhyfolder_a_SOURCES += learner/store/store.c learner/store/store.h
learner_libwhyfolder_a_SOURCES += learner/store/tables.h
learner_libwhyfolder_a_SOURCES += learner/store/txn.c
learner_libwhyfolder_a_SOURCES += learner/store/upkeep.c learner/store/upkeep.h
learner_libwhyfolder_a_SOURCES += learner/store/user-rules.c learner/store/user-rules.h
