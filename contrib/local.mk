EXTRA_DIST += contrib/build contrib/install-packages contrib/packages
