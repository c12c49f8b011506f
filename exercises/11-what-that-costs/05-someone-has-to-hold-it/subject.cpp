#include <optional>

// In another file. It sets `result` only when it returns true.
bool parse(const char *text, long &result);

long by_reference(const char *text) {
    long value;
    return parse(text, value) ? value : -1;
}

// Kept out of line, as it would be in a library.
__attribute__((noinline)) std::optional<long> try_parse(const char *text) {
    long value;
    if (!parse(text, value))
        return std::nullopt;
    return value;
}

long by_optional(const char *text) {
    std::optional<long> result = try_parse(text);
    return result ? *result : -1;
}
