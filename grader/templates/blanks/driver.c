{{type}} total(const {{type}} *values, int n);

int main(void) {
    static {{type}} values[{{n}}];
    return total(values, {{n}});
}
