#pragma once

#include "composite.h"

#include "../../../../lib/heap/call_stack.c"
#include "../../../../lib/heap/page.c"
