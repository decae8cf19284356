learner_libwhyfolder_a_SOURCES += learner/error.c learner/error.h
learner_libwhyfolder_a_SOURCES += learner/helper.c learner/helper.h
learner_libwhyfolder_a_SOURCES += learner/account.c learner/account.h
learner_libwhyfolder_a_SOURCES += learner/address.c learner/address.h
learner_libwhyfolder_a_SOURCES += learner/folder-name.c learner/folder-name.h
learner_libwhyfolder_a_SOURCES += learner/settings.c learner/settings.h learner/settings-defaults.h
learner_libwhyfolder_a_SOURCES += learner/settings-file.c learner/settings-file.h
learner_libwhyfolder_a_SOURCES += learner/dmarc.c learner/dmarc.h
