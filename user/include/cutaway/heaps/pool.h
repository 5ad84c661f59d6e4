#pragma once

#include "common.h"

#include "../../../../lib/heap/pool.c"
