#include "run/demangle.h"

#include <glib.h>
#include <string.h>

#include "core/base/plain_name.h"

/* Of the Itanium C++ ABI, whose header is for C++ alone. */
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

char *ws_demangle(const char *name)
{
    name = ws_without_file_mark(name);

    /* Without the prefix, a kernel called "f" would be read as the type float. */
    char *demangled = g_str_has_prefix(name, "_Z") ? __cxa_demangle(name, NULL, NULL, NULL) : NULL;

    return demangled ? demangled : g_strdup(name);
}

char *ws_shorten_name(const char *demangled)
{
    size_t length = strlen(demangled);

    /* The C++ library gives up on names of over 1,024 characters, as CUTLASS's are. */
    if (g_str_has_prefix(demangled, "_Z"))
        return g_strdup(ws_plain_name_of(demangled).text);
    if (!g_str_has_suffix(demangled, ")"))
        return g_strdup(demangled);
    for (int depth = 0; length;) {
        length--;
        depth += (demangled[length] == ')') - (demangled[length] == '(');
        if (!depth)
            break;
    }

    /* Only templates have their return type in the name, and a kernel's is void. */
    size_t start = g_str_has_prefix(demangled, "void ") ? strlen("void ") : 0;
    return length > start ? g_strndup(demangled + start, length - start) : g_strdup(demangled);
}
