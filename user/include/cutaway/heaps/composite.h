#pragma once

#include "common.h"

#include "../../../../lib/heap/bins.c"
#include "../../../../lib/heap/composite.c"
