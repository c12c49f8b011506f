#include <string>

// The character at this place in the banner, which repeats.
char banner_at(unsigned place) {
    static const std::string banner = "{{text}}";
    return banner[place % banner.size()];
}
