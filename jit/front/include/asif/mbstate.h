#pragma once
typedef struct { int __opaque[2]; } mbstate_t;
