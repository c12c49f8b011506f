#pragma once
#include <asif/base.h>
#define alloca(size) __builtin_alloca(size)
