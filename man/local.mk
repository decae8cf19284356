dist_man_MANS += man/whyfolder-terms.7
