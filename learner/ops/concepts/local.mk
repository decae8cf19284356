learner_libwhyfolder_a_SOURCES += learner/ops/concepts/choose.c learner/ops/concepts/choose.h
learner_libwhyfolder_a_SOURCES += learner/ops/concepts/collect.c learner/ops/concepts/collect.h
learner_libwhyfolder_a_SOURCES += learner/ops/concepts/edit.c learner/ops/concepts/edit.h
learner_libwhyfolder_a_SOURCES += learner/ops/concepts/pool.c
learner_libwhyfolder_a_SOURCES += learner/ops/concepts/pool-import.c learner/ops/concepts/pool-import.h
learner_libwhyfolder_a_SOURCES += learner/ops/concepts/prune.c learner/ops/concepts/prune.h
learner_libwhyfolder_a_SOURCES += learner/ops/concepts/rename.c
learner_libwhyfolder_a_SOURCES += learner/ops/concepts/teach.c
learner_libwhyfolder_a_SOURCES += learner/ops/concepts/walk.c learner/ops/concepts/walk.h
learner_libwhyfolder_a_SOURCES += learner/ops/import/pictures.c learner/ops/import/pictures.h

# These train in the calling process, and so need LAPACKE.
if CONCEPTS
learner_libteaching_a_SOURCES += learner/ops/concepts/explain.c
learner_libteaching_a_SOURCES += learner/ops/concepts/sheet.c
learner_libteaching_a_SOURCES += learner/ops/concepts/status.c
learner_libteaching_a_SOURCES += learner/ops/concepts/trained.c learner/ops/concepts/trained.h
learner_libteaching_a_SOURCES += learner/ops/concepts/view.c
endif
