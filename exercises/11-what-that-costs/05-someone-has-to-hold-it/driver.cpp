#include <cstdio>
#include <cstdlib>

long by_reference(const char *text), by_optional(const char *text);

bool parse(const char *text, long &result) {
    if (*text < '0' || *text > '9')
        return false;
    result = std::atol(text);
    return true;
}

int main() {
    long total = 0;
    for (int i = 0; i < {{n}}; i++)
        total += by_reference("12") + by_optional("30");
    std::printf("%ld\n", total);
}
