noinst_LTLIBRARIES += libptx.la
libptx_la_SOURCES = \
	src/core/ptx/bounds.h \
	src/core/ptx/call.c \
	src/core/ptx/constant.c src/core/ptx/constant.h \
	src/core/ptx/declare.h \
	src/core/ptx/function.c \
	src/core/ptx/grammar.y \
	src/core/ptx/header.c \
	src/core/ptx/initializer.c \
	src/core/ptx/instruction.c src/core/ptx/instruction.h \
	src/core/ptx/lexer.l \
	src/core/ptx/modifiers.c src/core/ptx/modifiers.h \
	src/core/ptx/names.c src/core/ptx/names.h \
	src/core/ptx/opcode.c src/core/ptx/opcode.h \
	src/core/ptx/operand.c src/core/ptx/operand.h \
	src/core/ptx/parser.h \
	src/core/ptx/places.c \
	src/core/ptx/ptx.c src/core/ptx/ptx.h \
	src/core/ptx/signature.c \
	src/core/ptx/special.c src/core/ptx/special.h \
	src/core/ptx/table.c src/core/ptx/table.h \
	src/core/ptx/texture.c \
	src/core/ptx/warpgroup.c \
	src/core/ptx/variable.c
libptx_la_LIBADD = -lm

# automake asks bison for POSIX yacc, which this grammar goes beyond.
AM_YFLAGS = -d -Wno-yacc
BUILT_SOURCES += src/core/ptx/grammar.h
# BUILT_SOURCES does not cover a target that is made by name.
$(libptx_la_OBJECTS): | src/core/ptx/grammar.h

# Apart from the parser, since the CUDA libraries use it.
noinst_LTLIBRARIES += libptxlink.la
libptxlink_la_SOURCES = \
	src/core/ptx/link/link.c src/core/ptx/link/link.h \
	src/core/ptx/link/outline.c src/core/ptx/link/outline.h
