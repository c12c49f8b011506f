{{type}} total(const {{type}} *values, int n) {
    {{type}} sum = 0;
    for (int i = 0; i < n; i++)
        sum += values[i];
    return sum;
}

{{type}} first_two(const {{type}} *values) {
    return values[0] + values[1];
}
