learner_libwhyfolder_a_SOURCES += learner/pictures/attempt.c learner/pictures/attempt.h learner/pictures/shift.h
learner_libwhyfolder_a_SOURCES += learner/pictures/choose.c learner/pictures/choose.h
learner_libwhyfolder_a_SOURCES += learner/pictures/haul.c learner/pictures/haul.h
learner_libwhyfolder_a_SOURCES += learner/pictures/pool.c learner/pictures/pool.h
learner_libwhyfolder_a_SOURCES += learner/pictures/teach.c learner/pictures/teach.h
learner_libwhyfolder_a_SOURCES += learner/pictures/walk.c learner/pictures/walk.h

if CONCEPTS
learner_libteaching_a_SOURCES += learner/pictures/explain.c learner/pictures/explain.h
learner_libteaching_a_SOURCES += learner/pictures/sheet.c learner/pictures/sheet.h
learner_libteaching_a_SOURCES += learner/pictures/show.c learner/pictures/show.h
learner_libteaching_a_SOURCES += learner/pictures/status.c learner/pictures/status.h
learner_libteaching_a_SOURCES += learner/pictures/trained.c learner/pictures/trained.h
endif
