/* The user who asked for the recording. Under sudo, that is the one who ran sudo. */
#ifndef CLI_RECORD_USER_H
#define CLI_RECORD_USER_H

#include <sys/types.h>

#include "base/names.h"

struct user {
	uid_t uid;
	gid_t gid;
	struct names environment; /* ends with NULL */
};

/* Release the environment afterwards. */
struct user user_find(void);

/* NULL if the user has no such variable. */
const char *user_getenv(const struct user *user, const char *name);

/* Gives this process the user's ids, groups and environment for good. A failure sets errno. */
bool user_become(const struct user *user);

#endif
