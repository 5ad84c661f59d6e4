/* What comes before each call of a library. */
#include <string.h>

#include "lib/check/library.h"

#define CXX_OBJECT 24 /* the size of a std::string, whose constructor sets no other member */

enum {
    JUDGES_VALUES = 1, /* no argument may be unset. C++ also passes empty classes, which are */
    WRITES_LITTLE = 2,
};

/* Blanks, and then whatever atoi or strtod might take. */
static void need_number(const char *text)
{
    size_t length = 0;
    while (need_string(text, length + 1) > length && strchr(" \t\n", text[length]))
        length++;
    while (need_string(text, length + 1) > length && strchr("+-.0123456789", text[length]))
        length++;
}

/* The WORDS of the call's arguments lie above this hook's own. */
HOOK void __check_call(const char *function, const char *contract, unsigned words, int flags)
{
    ENTER();
    mistake.function = function;
    const uint32_t *arguments = (const uint32_t *)(entry_frame + 1) + 4;
    for (unsigned i = 0; flags & JUDGES_VALUES && i < words; i++)
        if (*(const uint8_t *)&arguments[i] == UNSET_BYTE)
            need_set(&arguments[i], sizeof *arguments);

    for (unsigned i = 0; i < words && (!contract || contract[i]); i++) {
        const char *pointer = (const char *)arguments[i], letter = contract ? contract[i] : '?';
        if (arguments[i] < NEAR_NULL)
            continue;
        if (letter == 's')
            need_string(pointer, SIZE_MAX);
        else if (letter == 'n')
            need_number(pointer);
        else if (letter == 'o')
            need_access(pointer, sizeof(int), true), need_set(pointer, sizeof(int));
        else if (letter == 'F')
            need_open(pointer);
        else if (letter == 'f')
            need_printf_arguments(pointer, arguments + i + 1);
        else if (letter == '?')
            unset_clear_run(arguments[i], flags & WRITES_LITTLE ? CXX_OBJECT : SIZE_MAX);
    }
}

CONTRACT(atof, "n");
CONTRACT(atoi, "n");
CONTRACT(atol, "n");
CONTRACT(atoll, "n");
CONTRACT(strtod, "n?");
CONTRACT(strtof, "n?");
CONTRACT(strtol, "n?");
CONTRACT(strtoll, "n?");
CONTRACT(strtoul, "n?");
CONTRACT(strtoull, "n?");
CONTRACT(strcasecmp, "ss");
CONTRACT(strcspn, "ss");
CONTRACT(strlen, "s");
CONTRACT(strpbrk, "ss");
CONTRACT(strrchr, "s");
CONTRACT(strspn, "ss");
CONTRACT(strstr, "ss");
CONTRACT(strtok, "ss");
CONTRACT(getenv, "s");
CONTRACT(open, "s");
CONTRACT(perror, "s");
CONTRACT(puts, "s");
CONTRACT(remove, "s");
CONTRACT(system, "s");
CONTRACT(dprintf, ".f");
CONTRACT(fprintf, "Ff");
CONTRACT(printf, "f");
CONTRACT(feof, "F");
CONTRACT(ferror, "F");
CONTRACT(fflush, "F");
CONTRACT(fgetc, "F");
CONTRACT(fileno, "F");
CONTRACT(fputc, ".F");
CONTRACT(fputs, "sF");
CONTRACT(fseek, "F");
CONTRACT(ftell, "F");
CONTRACT(getc, "F");
CONTRACT(putc, ".F");
CONTRACT(rewind, "F");
CONTRACT(ungetc, ".F");
CONTRACT(pthread_cond_broadcast, "o");
CONTRACT(pthread_cond_signal, "o");
CONTRACT(pthread_cond_wait, "oo");
CONTRACT(pthread_create, "?");
CONTRACT(pthread_mutex_lock, "o");
CONTRACT(pthread_mutex_trylock, "o");
CONTRACT(pthread_mutex_unlock, "o");
CONTRACT(sem_post, "o");
CONTRACT(sem_wait, "o");
CONTRACT(bsearch, "");
/* std::ostream << const char * */
CONTRACT(_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc, ".s");
