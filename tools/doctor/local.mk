tools_whyfolder_SOURCES += tools/doctor/postfix-probe.c tools/doctor/postfix-probe.h
