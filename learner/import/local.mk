learner_libwhyfolder_a_SOURCES += learner/import/survey.c learner/import/survey.h
learner_libwhyfolder_a_SOURCES += learner/import/read.c
learner_libwhyfolder_a_SOURCES += learner/import/folders.c
learner_libwhyfolder_a_SOURCES += learner/import/labels.c learner/import/labels.h
learner_libwhyfolder_a_SOURCES += learner/import/places.c
learner_libwhyfolder_a_SOURCES += learner/import/import.c
