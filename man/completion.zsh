#compdef trace2stats

local reports='all frames causes phases kernels clients contexts stages histogram slowest gaps waits overlap hotspot warmup freq lanes'

_arguments -s -S \
	'--json=-[the statistics]::file:_files' \
	'--classic=-[the lines of trace.pl]::file:_files' \
	'--html=-[a timeline page]::file:_files' \
	'--json-timeline=-[groups and items for vis-timeline]::file:_files' \
	'--perfetto=-[trace events for Perfetto]::file:_files' \
	'--csv=-[a row for each request]::file:_files' \
	'--frames-csv=-[a row for each frame]::file:_files' \
	'--folded=-[the time of late frames as stacks]::file:_files' \
	'--markdown=-[the gates and the summary]::file:_files' \
	'--junit=-[a test case for each gate]::file:_files' \
	'--benchstat=-[Go benchmark lines]::file:_files' \
	'--rocpd=-[a rocpd database]:file:_files' \
	'--from=[start of the window]:time:' \
	'--to=[end of the window]:time:' \
	'--engine=[report only these engines]:regex:' \
	'--comm=[report only these clients]:regex:' \
	'--pid=[report only this process]:pid:_pids' \
	'*'{-i+,--ignore-ring=}'[leave out an engine]:ring:' \
	'*--expect-engines=[list these engines even if unused]:names:' \
	"*--report=[add reports]:report:_values -s , report $reports" \
	'--top=[length of ranked lists]:count:' \
	'--hotspot-width=[width of the hotspot]:duration:' \
	'--frames=[what bounds a frame]:source:(present flip step mark\: event\:)' \
	'--frame-target=[the time or rate that frames should have]:target:' \
	'--request=[show one request in detail]:ctx/seqno:' \
	'--interval=[print figures for each interval]:duration:' \
	'--live[print each late frame as it happens]' \
	'--catch=[keep the seconds around the worst late frames]:folder:_directories' \
	'*--gate=[fail unless this holds]:gate:' \
	'*--warn=[report a gate without failing]:gate:' \
	'*--gates=[read gates from a file]:file:_files' \
	'*--baseline=[compare with a stored run]:file:_files' \
	'*--current=[judge a stored run]:file:_files' \
	'--label=[store this with the run]:text:' \
	'--allow-damaged[judge a damaged trace too]' \
	'--allow-unproven[let a bound or an estimate pass a fixed limit]' \
	'--strict[accept only proven verdicts]' \
	{-m+,--max-items=}'[draw at most so many boxes]:count:' \
	'--max-requests=[draw at most so many requests]:count:' \
	{-z+,--zoom-width-ms=}'[width of the first view]:milliseconds:' \
	'*'{-x+,--skip-box=}'[leave out a kind of box]:kind:(queue ready execute ctxsave wait freq)' \
	{-c,--colour-contexts}'[colour execution by context]' \
	'--gpu-timeline[add a row for the whole GPU]' \
	{-s,--split-requests}'[split coalesced requests in the classic lines]' \
	'--avg-delay-stats[add mean delays to the classic lines]' \
	'--trace[record a command, or else until Ctrl-C]:*::command:_normal' \
	'--keep=[keep the recording]:file:_files' \
	'--no-probes[set no probes]' \
	'--no-stacks[neither record nor read samples and call chains]' \
	'--no-counters[do not read the counters of the GPU]' \
	'--events[show what this kernel can trace]' \
	'--tracefs=[where tracefs is mounted]:folder:_directories' \
	'(- *)'{-h,--help}'[show the help]' \
	'(- *)--version[show the version]' \
	'::trace:_files'
