AC_INIT([warpscope], [0.1.0])
AC_CONFIG_SRCDIR([src/core/base/error.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
LT_INIT([disable-static pic-only])
AM_GNU_GETTEXT([external])
AM_GNU_GETTEXT_VERSION([0.21])

dnl The PTX parser is reentrant, which plain lex and yacc cannot make.
AC_PROG_LEX([noyywrap])
AS_IF([$LEX --version 2>/dev/null | grep flex >/dev/null], [],
    [AC_MSG_ERROR([flex is needed to build the PTX parser (Debian package: flex)])])
AC_PROG_YACC
AS_IF([$YACC --version 2>/dev/null | grep 'GNU Bison' >/dev/null], [],
    [AC_MSG_ERROR([GNU Bison is needed to build the PTX parser (Debian package: bison)])])

m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config's macros are missing (Debian package: pkgconf)])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is needed (Debian package: pkgconf)])])

AC_ARG_ENABLE([gui],
    [AS_HELP_STRING([--disable-gui], [build without the GTK window])], [], [enable_gui=yes])
AM_CONDITIONAL([GUI], [test "$enable_gui" = yes])
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])

AC_ARG_ENABLE([vector-levels], [AS_HELP_STRING([--disable-vector-levels],
    [leave out the AVX2 and AVX-512 code: quicker to build, slower to run])])
AM_CONDITIONAL([VECTOR_LEVELS], [test "$host_cpu" = x86_64 && test "$enable_vector_levels" != no])
AM_COND_IF([VECTOR_LEVELS],
    [AC_DEFINE([WS_VECTOR_LEVELS], [1], [Whether the AVX2 and AVX-512 lane functions are built.])])

AC_ARG_ENABLE([desktop-caches], [AS_HELP_STRING([--disable-desktop-caches],
    [leave the desktop's MIME and application caches alone when installing])])
AM_CONDITIONAL([DESKTOP_CACHES], [test "$enable_desktop_caches" != no])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR_CFLAGS], [-Werror])])

dnl WS_NEED(VARIABLE, PKG-CONFIG MODULES, WHAT TO DO WITHOUT THEM)
AC_DEFUN([WS_NEED], [PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([$$1_PKG_ERRORS

warpscope needs: $2
On Debian, install $3.])])])

WS_NEED([CONFIG], [libconfig], [libconfig-dev])
WS_NEED([FATBIN], [libzstd liblz4 libelf], [libzstd-dev, liblz4-dev and libelf-dev])
WS_NEED([HASH], [libxxhash], [libxxhash-dev])
WS_NEED([SNAPSHOT], [liblz4 libxxhash], [liblz4-dev and libxxhash-dev])
AC_CHECK_HEADER([CL/cl_half.h], [],
    [AC_MSG_ERROR([the OpenCL 3.0 headers are needed (Debian package: opencl-c-headers)])])
WS_NEED([RUN], [glib-2.0 >= 2.74 gio-2.0 gio-unix-2.0 sqlite3], [libglib2.0-dev and libsqlite3-dev])
WS_NEED([JSON], [json-glib-1.0], [libjson-glib-dev])
WS_NEED([VIEWS], [cairo cairo-pdf cairo-svg pangocairo], [libcairo2-dev and libpango1.0-dev])
AS_IF([test "$enable_gui" = yes], [WS_NEED([GUI], [gtk4 >= 4.8 libadwaita-1 >= 1.2 gtksourceview-5],
    [libgtk-4-dev, libadwaita-1-dev and libgtksourceview-5-dev, or configure with --disable-gui])])
dnl What later versions deprecate has no replacement in these, so it gives no warning.
AC_DEFINE([GLIB_VERSION_MIN_REQUIRED], [GLIB_VERSION_2_74], [The oldest GLib that is supported.])
AC_DEFINE([GDK_VERSION_MIN_REQUIRED], [GDK_VERSION_4_8], [The oldest GTK that is supported.])
AC_DEFINE([ADW_VERSION_MIN_REQUIRED], [ADW_VERSION_1_2], [The oldest libadwaita that is supported.])
AC_DEFINE([CMOCKA_DISABLE_DEPRECTATION_WARNINGS], [1], [Keeps the calls of cmocka 1.1. The spelling is cmocka's.])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
    [AC_MSG_WARN([make check needs cmocka (Debian package: libcmocka-dev)])])
AC_ARG_VAR([PYTEST], [the pytest program, for make check])
AC_PATH_PROGS([PYTEST], [pytest-3 pytest], [pytest])
AS_IF([test "$PYTEST" = pytest],
    [AC_MSG_WARN([make check needs pytest (Debian package: python3-pytest)])])
dnl Defined here because automake would split the expression into words if it saw it in TESTS.
AC_SUBST([PYTEST_FILES],
    ['$(patsubst $(srcdir)/%,%,$(sort $(wildcard $(srcdir)/tests/*/test_*.py)))'])

AC_CONFIG_FILES([Makefile po/Makefile.in])
AC_OUTPUT
