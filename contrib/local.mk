EXTRA_DIST += contrib/install-packages contrib/packages
