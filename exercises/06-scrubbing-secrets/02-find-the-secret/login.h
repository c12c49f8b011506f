struct login {
    char user[11];
    char phrase[389];
};

struct login *log_in(const char *user, const char *phrase);
void log_out(struct login *l);
