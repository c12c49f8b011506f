#pragma once
#include <stddef.h>
#include <stdint.h>

typedef enum {
    memory_order_relaxed, memory_order_consume, memory_order_acquire,
    memory_order_release, memory_order_acq_rel, memory_order_seq_cst
} memory_order;

typedef _Atomic _Bool atomic_bool;
typedef _Atomic signed char atomic_schar;
typedef _Atomic long long atomic_llong;
typedef _Atomic unsigned long long atomic_ullong;
typedef _Atomic char atomic_char;
typedef _Atomic short atomic_short;
typedef _Atomic int atomic_int;
typedef _Atomic long atomic_long;
typedef _Atomic unsigned char atomic_uchar;
typedef _Atomic unsigned short atomic_ushort;
typedef _Atomic unsigned int atomic_uint;
typedef _Atomic unsigned long atomic_ulong;
typedef _Atomic __CHAR16_TYPE__ atomic_char16_t;
typedef _Atomic __CHAR32_TYPE__ atomic_char32_t;
typedef _Atomic wchar_t atomic_wchar_t;
typedef _Atomic size_t atomic_size_t;
typedef _Atomic ptrdiff_t atomic_ptrdiff_t;
typedef _Atomic intptr_t atomic_intptr_t;
typedef _Atomic uintptr_t atomic_uintptr_t;
typedef _Atomic intmax_t atomic_intmax_t;
typedef _Atomic uintmax_t atomic_uintmax_t;
typedef _Atomic int_least8_t atomic_int_least8_t;
typedef _Atomic int_least16_t atomic_int_least16_t;
typedef _Atomic int_least32_t atomic_int_least32_t;
typedef _Atomic int_least64_t atomic_int_least64_t;
typedef _Atomic uint_least8_t atomic_uint_least8_t;
typedef _Atomic uint_least16_t atomic_uint_least16_t;
typedef _Atomic uint_least32_t atomic_uint_least32_t;
typedef _Atomic uint_least64_t atomic_uint_least64_t;
typedef _Atomic int_fast8_t atomic_int_fast8_t;
typedef _Atomic int_fast16_t atomic_int_fast16_t;
typedef _Atomic int_fast32_t atomic_int_fast32_t;
typedef _Atomic int_fast64_t atomic_int_fast64_t;
typedef _Atomic uint_fast8_t atomic_uint_fast8_t;
typedef _Atomic uint_fast16_t atomic_uint_fast16_t;
typedef _Atomic uint_fast32_t atomic_uint_fast32_t;
typedef _Atomic uint_fast64_t atomic_uint_fast64_t;
typedef struct { atomic_bool __set; } atomic_flag;

#define ATOMIC_BOOL_LOCK_FREE 2
#define ATOMIC_CHAR_LOCK_FREE 2
#define ATOMIC_CHAR16_T_LOCK_FREE 2
#define ATOMIC_CHAR32_T_LOCK_FREE 2
#define ATOMIC_WCHAR_T_LOCK_FREE 2
#define ATOMIC_SHORT_LOCK_FREE 2
#define ATOMIC_INT_LOCK_FREE 2
#define ATOMIC_LONG_LOCK_FREE 2
#define ATOMIC_LLONG_LOCK_FREE 2
#define ATOMIC_POINTER_LOCK_FREE 2
#define ATOMIC_FLAG_INIT {0}
#define ATOMIC_VAR_INIT(value) (value)

#define kill_dependency(value) (value)
#define atomic_is_lock_free(object) (sizeof *(object) <= 8)
#define atomic_thread_fence(order) __atomic_thread_fence(order)
#define atomic_signal_fence(order) __atomic_signal_fence(order)
#define atomic_init(object, value) __c11_atomic_init(object, value)

#define atomic_load_explicit(...) __c11_atomic_load(__VA_ARGS__)
#define atomic_store_explicit(...) __c11_atomic_store(__VA_ARGS__)
#define atomic_exchange_explicit(...) __c11_atomic_exchange(__VA_ARGS__)
#define atomic_compare_exchange_strong_explicit(...) __c11_atomic_compare_exchange_strong(__VA_ARGS__)
#define atomic_compare_exchange_weak_explicit(...) __c11_atomic_compare_exchange_weak(__VA_ARGS__)
#define atomic_fetch_add_explicit(...) __c11_atomic_fetch_add(__VA_ARGS__)
#define atomic_fetch_sub_explicit(...) __c11_atomic_fetch_sub(__VA_ARGS__)
#define atomic_fetch_and_explicit(...) __c11_atomic_fetch_and(__VA_ARGS__)
#define atomic_fetch_or_explicit(...) __c11_atomic_fetch_or(__VA_ARGS__)
#define atomic_fetch_xor_explicit(...) __c11_atomic_fetch_xor(__VA_ARGS__)
#define atomic_flag_test_and_set_explicit(flag, order) \
    __c11_atomic_exchange(&(flag)->__set, 1, order)
#define atomic_flag_clear_explicit(flag, order) __c11_atomic_store(&(flag)->__set, 0, order)

#define atomic_load(...) __c11_atomic_load(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_store(...) __c11_atomic_store(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_exchange(...) __c11_atomic_exchange(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_fetch_add(...) __c11_atomic_fetch_add(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_fetch_sub(...) __c11_atomic_fetch_sub(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_fetch_and(...) __c11_atomic_fetch_and(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_fetch_or(...) __c11_atomic_fetch_or(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_fetch_xor(...) __c11_atomic_fetch_xor(__VA_ARGS__, __ATOMIC_SEQ_CST)
#define atomic_compare_exchange_strong(...) \
    __c11_atomic_compare_exchange_strong(__VA_ARGS__, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
#define atomic_compare_exchange_weak(...) \
    __c11_atomic_compare_exchange_weak(__VA_ARGS__, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
#define atomic_flag_test_and_set(flag) atomic_flag_test_and_set_explicit(flag, __ATOMIC_SEQ_CST)
#define atomic_flag_clear(flag) atomic_flag_clear_explicit(flag, __ATOMIC_SEQ_CST)
