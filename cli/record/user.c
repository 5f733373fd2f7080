#include "cli/record/user.h"

#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/document.h"
#include "base/span.h"
#include "base/system.h"

static const struct passwd *account_of(uid_t uid)
{
	/* cppcheck-suppress getpwuidCalled ; no other thread runs while we record */
	return getpwuid(uid);
}

static const char *find_variable(const struct names *environment, struct span name)
{
	for (size_t i = 0; i < environment->count && environment->items[i]; i++) {
		const char *entry = environment->items[i];

		if (!strncmp(entry, name.at, name.length) && entry[name.length] == '=')
			return entry + name.length + 1;
	}
	return NULL;
}

/* The first value that a variable is given stays. */
static void add_variable(struct names *environment, struct span name, struct span value)
{
	if (!find_variable(environment, name))
		ARRAY_PUSH(*environment) = memory_printf("%.*s=%.*s", (int)name.length, name.at,
							 (int)value.length, value.at);
}

static bool describes_root(struct span name)
{
	static const char *const names[] = { "HOME", "USER", "LOGNAME",	       "SHELL",
					     "MAIL", "PATH", "XDG_RUNTIME_DIR" };

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (span_equals(name, names[i]))
			return true;
	return span_starts_with(name, "SUDO_");
}

/* It is empty if the process has gone. The caller frees the items. */
static struct bytes read_of_process(uint64_t pid, const char *file)
{
	char *path = memory_printf("/proc/%d/%s", (int)pid, file);
	struct error gone = { 0 };
	struct bytes bytes = { 0 };

	document_read_bytes(path, &bytes, &gone);
	free(path);
	return bytes;
}

/* The nearest sudo among our ancestors, or 0. */
static uint64_t find_sudo(void)
{
	uint64_t pid = (uint64_t)getppid();

	for (bool found = false; pid && !found;) {
		struct bytes status = read_of_process(pid, "status");

		ARRAY_PUSH(status) = '\0';

		const char *parent = strstr(status.items, "\nPPid:");

		found = span_starts_with(bytes_span(&status), "Name:\tsudo\n") ||
			span_starts_with(bytes_span(&status), "Name:\tsudo-rs\n");
		if (!found)
			pid = parent ? strtoull(parent + strlen("\nPPid:"), NULL, 10) : 0;
		free(status.items);
	}
	return pid;
}

/* sudo hides most variables from us, but its own process still has the user's. */
static void add_variables_of_sudo(struct names *environment)
{
	struct bytes variables = read_of_process(find_sudo(), "environ");

	for (struct span rest = bytes_span(&variables); rest.length;) {
		struct span value = span_take(&rest, '\0'), name = span_take(&value, '=');

		add_variable(environment, name, value);
	}
	free(variables.items);
}

/* These are for when sudo has ended already, or the user had none of them. */
static void add_defaults(struct names *environment, uid_t uid)
{
	const struct passwd *account = account_of(uid);
	const char *path = getenv("PATH");

	if (path)
		add_variable(environment, span_of("PATH"), span_of(path));
	if (!account)
		return;
	add_variable(environment, span_of("HOME"), span_of(account->pw_dir));
	add_variable(environment, span_of("USER"), span_of(account->pw_name));
	add_variable(environment, span_of("LOGNAME"), span_of(account->pw_name));
	add_variable(environment, span_of("SHELL"), span_of(account->pw_shell));
}

struct user user_find(void)
{
	struct user user = { .uid = geteuid(), .gid = getegid() };
	bool is_under_sudo = system_sudo_user(&user.uid, &user.gid);

	/* Ours come first, because they hold what was set as in `sudo NAME=VALUE trace2stats`. */
	for (char **entry = environ; *entry; entry++) {
		struct span value = span_of(*entry), name = span_take(&value, '=');

		if (!is_under_sudo || !describes_root(name))
			add_variable(&user.environment, name, value);
	}
	if (is_under_sudo) {
		add_variables_of_sudo(&user.environment);
		add_defaults(&user.environment, user.uid);
	}
	ARRAY_PUSH(user.environment) = NULL;
	return user;
}

const char *user_getenv(const struct user *user, const char *name)
{
	return find_variable(&user->environment, span_of(name));
}

static bool take_ids(const struct user *user)
{
	const struct passwd *account = account_of(user->uid);

	return !(account ? initgroups(account->pw_name, user->gid) : setgroups(0, NULL)) &&
	       !setgid(user->gid) && !setuid(user->uid);
}

bool user_become(const struct user *user)
{
	if (user->uid != geteuid() && !take_ids(user))
		return false;
	environ = user->environment.items;
	return true;
}
