/* Translation marks. The domain is named in each call, since we live inside other programs. */
#pragma once

/* As dgettext and dngettext, but a program that has chosen no locale, like most CUDA programs, gets
 * the language of its environment. */
__attribute__((format_arg(1))) char *ws_gettext(const char *text);
__attribute__((format_arg(1), format_arg(2))) char *ws_ngettext(const char *one, const char *many,
                                                                unsigned long count);

#undef _
#undef N_
#define _(text) ws_gettext(text)
#define N_(text) text
#define PLURAL_(one, many, count) ws_ngettext(one, many, count)
