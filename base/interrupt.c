#include "base/interrupt.h"

#include <signal.h>
#include <stddef.h>

#include "base/scratch.h"

static volatile sig_atomic_t has_come;

static void note(int signal_number)
{
	if (has_come)
		scratch_die_of(signal_number);
	has_come = true;
}

void interrupt_catch(void)
{
	struct sigaction now;

	sigaction(SIGINT, NULL, &now);
	if (now.sa_handler == SIG_DFL || now.sa_handler == SIG_IGN ||
	    now.sa_handler == scratch_die_of)
		sigaction(SIGINT, &(struct sigaction){ .sa_handler = note, .sa_flags = SA_RESTART },
			  NULL);
}

bool interrupt_has_come(void)
{
	return has_come;
}
