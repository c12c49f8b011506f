// The clock counts milliseconds. After INT_MAX it goes on from INT_MIN.
// A deadline is never more than a day from now, so the difference says which comes first.
int is_due(int now, int deadline) {
    return now - deadline >= 0;
}
