noinst_LTLIBRARIES += libstudy.la
libstudy_la_SOURCES = \
	src/study/charts.c src/study/charts.h \
	src/study/child.c src/study/child.h \
	src/study/files.c src/study/files.h \
	src/study/fingerprint.c src/study/fingerprint.h \
	src/study/index.c src/study/index.h \
	src/study/json.c src/study/json.h \
	src/study/json_text.c src/study/json_text.h \
	src/study/layer.c src/study/layer.h \
	src/study/local.c src/study/local.h \
	src/study/order.c src/study/order.h \
	src/study/result.c src/study/result.h \
	src/study/slurm.c src/study/slurm.h \
	src/study/store.c src/study/store.h \
	src/study/study.c src/study/study.h \
	src/study/study_file.c src/study/study_file.h
libstudy_la_CPPFLAGS = $(AM_CPPFLAGS) $(RUN_CFLAGS) $(VIEWS_CFLAGS) $(JSON_CFLAGS) \
	$(CONFIG_CFLAGS) $(SNAPSHOT_CFLAGS)
libstudy_la_LIBADD = $(JSON_LIBS) $(SNAPSHOT_LIBS)
