dist_man_MANS += man/whyfolder-terms.7
dist_man_MANS += man/whyfolder.1 man/whyfolder-dump.5
