struct track {
    char rating;
    {{type}} plays;
    char title[{{letters}}];
    int seconds;
    char disc;
};

struct player {
    unsigned playing : 1;
    unsigned volume : 7;
    unsigned char balance;
    unsigned repeat : 2;
    unsigned : 0;
    unsigned shuffle : 1;
    unsigned muted : 1;
};

int length(const struct track *track) { return track->seconds; }
