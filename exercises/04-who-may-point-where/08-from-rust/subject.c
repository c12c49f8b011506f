// fn apply(level: &mut i32, step: &i32) -> i32
int apply(int *restrict level, const int *restrict step) {
    *level += *step;
    *level += *step;
    return *step;
}

// unsafe fn apply_raw(level: *mut i32, step: *const i32) -> i32
int apply_raw(int *level, const int *step) {
    *level += *step;
    *level += *step;
    return *step;
}
