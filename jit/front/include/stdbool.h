#pragma once
#define __bool_true_false_are_defined 1
#if __STDC_VERSION__ < 202311L && !defined __cplusplus
#define bool _Bool
#define true 1
#define false 0
#endif
