#include "quota.h"

int budget = 2 * quota.files;
