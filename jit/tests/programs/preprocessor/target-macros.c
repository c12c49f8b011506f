// What a program can learn of the target without a header.
int printf(const char *, ...);
#define FLOAT(T) printf("%d %d %d %d %d %d %La\n", __##T##_DIG__, __##T##_DECIMAL_DIG__, \
    __##T##_MIN_EXP__, __##T##_MAX_EXP__, __##T##_MIN_10_EXP__, __##T##_MAX_10_EXP__, \
    (long double)__##T##_DENORM_MIN__)
#define TYPE(T) printf("%zu%c ", sizeof(T), (T)-1 < 0 ? 's' : 'u')
#define LIMIT(x) TYPE(__typeof__(x)), printf("%lx ", (unsigned long)x)
#define WIDTH(N) TYPE(__INT_LEAST##N##_TYPE__), TYPE(__UINT_LEAST##N##_TYPE__), \
    TYPE(__INT_FAST##N##_TYPE__), TYPE(__UINT_FAST##N##_TYPE__), \
    LIMIT(__INT##N##_MAX__), LIMIT(__UINT##N##_MAX__), printf("\n")
#define CLASS(x) printf("%d ", __builtin_classify_type(x))

int main(void) {
    FLOAT(FLT), FLOAT(DBL), FLOAT(LDBL);
    WIDTH(8), WIDTH(16), WIDTH(32), WIDTH(64);
    printf("%d %d %d %d\n", __FLT_RADIX__, __FLT_EVAL_METHOD__, __DECIMAL_DIG__, __WCHAR_MIN__);

    struct { enum { ONE } kind; union { _Bool flag; } inner; } record;
    CLASS(record), CLASS(record.kind), CLASS(record.inner), CLASS(record.inner.flag);
    CLASS(1.0f), CLASS("text"), CLASS(main), printf("\n");
}
