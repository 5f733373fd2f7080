# shellcheck shell=sh disable=SC2034 # the tests use what is set here
# Sourced by the tests that write the CPU scheduler's events by hand.

# Turns lines of "US CPU THREAD STEP..." into ftrace's text. A thread is COMM-TID, with "!" before it
# in an interrupt. The steps are "to THREAD STATE", "wake THREAD", and the rest is printed as it is.
# Tids from 40 to 49 are of one process.
ftrace() {
	sort -ns | awk 'function comm(thread) { sub(/-[0-9]*$/, "", thread); return thread }
	function tid(thread) { sub(/.*-/, "", thread); return thread + 0 }
	{
		flags = sub(/^!/, "", $3) ? "d.h2." : "....."
		printf "%s (%d) [%03d] %s %.6f: ", $3, (int(tid($3) / 10) == 4 ? 42 : tid($3)), $2, flags, 1 + $1 / 1e6
		if ($4 == "to")
			printf "sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=%s ==> next_comm=%s next_pid=%d next_prio=120\n",
				comm($3), tid($3), $6, comm($5), tid($5)
		else if ($4 == "wake")
			printf "sched_waking: comm=%s pid=%d prio=120 target_cpu=%03d\n", comm($5), tid($5), $6
		else {
			$1 = $2 = $3 = ""
			print substr($0, 4)
		}
	}'
}

present='eglSwapBuffers: (0x1)'
