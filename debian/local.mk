EXTRA_DIST += debian/changelog debian/control debian/copyright debian/rules debian/source \
	$(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/debian/*.install $(srcdir)/debian/*-overrides))
