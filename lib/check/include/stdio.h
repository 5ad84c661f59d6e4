#include "rooms.h"
#include_next <stdio.h>

#define fgets(to, ...) fgets(CHECK_ROOM(to), __VA_ARGS__)
#define snprintf(to, ...) snprintf(CHECK_ROOM(to), __VA_ARGS__)
#define sprintf(to, ...) sprintf(CHECK_ROOM(to), __VA_ARGS__)
#define scanf(...) scanf(CHECK_ROOMS(__VA_ARGS__))
#define fscanf(file, ...) fscanf(file, CHECK_ROOMS(__VA_ARGS__))
#define sscanf(from, ...) sscanf(from, CHECK_ROOMS(__VA_ARGS__))
