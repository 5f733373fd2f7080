# shellcheck shell=bash
# bash completion for trace2stats

_trace2stats() {
	local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} i choices
	local options='--json --classic --html --json-timeline --perfetto --csv --markdown --junit
		--benchstat --rocpd --from --to --engine --comm --ignore-ring --expect-engines --report --top
		--hotspot-width --request --interval --live --catch --gate --warn --gates --baseline --current
		--allow-damaged --allow-unproven --strict --max-items --max-requests --zoom-width-ms --skip-box
		--colour-contexts --gpu-timeline --split-requests --avg-delay-stats --trace --keep --events
		--label --pid --no-probes --no-counters --no-stacks --frames --frame-target --frames-csv --folded
		--tracefs --help --version'

	for ((i = 1; i < COMP_CWORD; i++)); do
		if [[ ${COMP_WORDS[i]} == --trace ]]; then
			declare -F _command_offset >/dev/null && _command_offset $((i + 1))
			return
		fi
	done
	# bash makes a word of the = after an option.
	[[ $word == = ]] && word=
	[[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
	case $option in
	--report)
		choices='all clients contexts stages histogram slowest gaps waits overlap hotspot warmup
			freq lanes frames causes phases kernels'
		;;
	--frames) choices='present flip step mark: event:' ;;
	-x | --skip-box) choices='queue ready execute ctxsave wait freq' ;;
	*) [[ $word == -* ]] && choices=$options ;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
}

complete -o default -F _trace2stats trace2stats
