#include <stddef.h>

struct job {
    int retries;
};

int priority_of(const struct job *job) {
    int retries = job->retries; // Left over from an older version.
    if (job == NULL)
        return 0;
    return {{priority}};
}
