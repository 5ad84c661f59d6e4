#include "rooms.h"
#include_next <string.h>

#define strcat(to, ...) strcat(CHECK_ROOM(to), __VA_ARGS__)
#define strcpy(to, ...) strcpy(CHECK_ROOM(to), __VA_ARGS__)
#define strncat(to, ...) strncat(CHECK_ROOM(to), __VA_ARGS__)
#define strncpy(to, ...) strncpy(CHECK_ROOM(to), __VA_ARGS__)
