learner_libwhyfolder_a_SOURCES += learner/sort/ledger.c learner/sort/ledger.h
learner_libwhyfolder_a_SOURCES += learner/sort/shelf.c learner/sort/shelf.h
learner_libwhyfolder_a_SOURCES += learner/sort/sort.c learner/sort.h
