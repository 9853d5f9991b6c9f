desktop_entry = data/desktop/warpscope.desktop
mime_types = data/desktop/warpscope.xml
metainfo = data/desktop/org.warpscope.Warpscope.metainfo.xml
EXTRA_DIST += $(desktop_entry).in $(mime_types).in $(metainfo).in
CLEANFILES += $(desktop_entry) $(mime_types) $(metainfo)

translations = $(srcdir)/po/LINGUAS $(wildcard $(srcdir)/po/*.po)
translate = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(MSGFMT) -d $(srcdir)/po -o $@ --template $(srcdir)/$@.in
$(desktop_entry): $(desktop_entry).in $(translations)
	$(translate) --desktop
$(mime_types): $(mime_types).in $(translations)
	$(translate) --xml
$(metainfo): $(metainfo).in $(translations)
	$(translate) --xml

if GUI
applicationsdir = $(datadir)/applications
applications_DATA = $(desktop_entry)
mimedir = $(datadir)/mime/packages
mime_DATA = $(mime_types)
metainfodir = $(datadir)/metainfo
metainfo_DATA = $(metainfo)
iconsdir = $(datadir)/icons/hicolor/scalable/apps
dist_icons_DATA = data/desktop/warpscope.svg
symbolic_iconsdir = $(datadir)/icons/hicolor/symbolic/apps
dist_symbolic_icons_DATA = data/desktop/warpscope-symbolic.svg
# The window finds these copies of its icons under any prefix.
own_iconsdir = $(pkgdatadir)/desktop
own_icons_DATA = $(dist_icons_DATA) $(dist_symbolic_icons_DATA)

# A file manager reads these caches. With DESTDIR they are the package manager's to write.
update_desktop_caches = test -n '$(DESTDIR)' || \
	{ update-mime-database '$(datadir)/mime' && update-desktop-database '$(applicationsdir)'; }
update-desktop-caches:
	-$(update_desktop_caches)
if DESKTOP_CACHES
install-data-hook uninstall-hook: update-desktop-caches
endif
endif
.PHONY: update-desktop-caches
AM_DISTCHECK_CONFIGURE_FLAGS = --disable-desktop-caches
