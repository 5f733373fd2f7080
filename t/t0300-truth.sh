#!/bin/sh
test_description='on simulated traces of every kernel, the figures equal the truth'
# shellcheck source=t/property/lib.sh
. "$(dirname "$0")/property/lib.sh"

test_expect_success 'the generator is repeatable, and its workload is varied' '
	property test_figures.Workload
'

test_expect_success 'engines, clients and requests have their true figures' '
	property test_figures.EveryKernel
'

test_expect_success 'without low-level events, busy time is an upper bound' '
	property test_figures.UpperBound
'

test_expect_success 'with probes, it is within two points of the truth' '
	property test_figures.Probes
'

test_expect_success 'the work of a virtual engine is charged where it ran' '
	property test_figures.VirtualEngines
'

test_expect_success 'the jobs of a killed client are charged nothing, signalled or not' '
	property test_figures.KilledClient
'

test_expect_success 'two GPUs of two drivers stay apart' '
	property test_figures.TwoGpus
'

test_done
