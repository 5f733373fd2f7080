# `make` builds and installs nothing; `make demo` and the tests first install what they lack.
VERSION = 1.0.0

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
ZSH_FOLDER ?= zsh/site-functions
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O3 -g -flto=auto
# Another BUILD folder holds another kind of build, such as one with sanitizers.
BUILD ?= build
PROGRAM ?= trace2stats

# V=1 shows each command.
ifneq ($(V),1)
.SILENT:
MAKEFLAGS += --no-print-directory
endif

LIBRARIES = libpcre2-8 jansson zlib libzstd libtraceevent libtracefs libelf libdw sqlite3 yajl
WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat-security -Wvla
HARDENING = -fstack-protector-strong -fstack-clash-protection -fPIE
# Fortifying needs optimisation, and a distribution may have chosen its own level.
ifeq ($(findstring _FORTIFY_SOURCE,$(CPPFLAGS) $(CFLAGS))$(filter -O0,$(CFLAGS)),)
HARDENING += $(if $(filter -O%,$(CFLAGS)),-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
endif
LIBRARY_CFLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES) 2>/dev/null))
ALL_CPPFLAGS = -I. -I$(BUILD) -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DVERSION='"$(VERSION)"' \
	$(LIBRARY_CFLAGS) $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -pthread $(WARNINGS) $(HARDENING) $(CFLAGS)
ALL_LDFLAGS = -pie -Wl,-z,relro,-z,now,--as-needed $(LDFLAGS)
ALL_LDLIBS := $(shell $(PKG_CONFIG) --libs $(LIBRARIES) 2>/dev/null) -lsupc++ -lm $(LDLIBS)
LINK = $(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -o $@ $(filter %.o,$^) $(ALL_LDLIBS)

LAYERS = base parse account emit cli
PARTS := $(sort $(wildcard $(foreach part,$(LAYERS),$(part)/*.c $(part)/*/*.c $(part)/*/*/*.c)))
OBJECTS = $(PARTS:%.c=$(BUILD)/%.o)
GENERATOR = $(BUILD)/generate
GENERATOR_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard bench/generator/*.c)))
WORKLOAD = $(BUILD)/workload
STUTTER = $(BUILD)/stutter
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard t/unit/*.c)))
FUZZ_PROGRAMS = $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard t/fuzz/*.c)))
ALL_C = trace2stats.c $(wildcard t/kernel/*.c) $(shell find $(LAYERS) bench t/unit t/fuzz -name node_modules -prune -o -name '*.[ch]' -print)
SANITIZE = -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZING = -O2 -fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth,trace-cmp \
	-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
FUZZ_FLAGS ?= -runs=1000000
JOBS ?= $(shell nproc)
TESTS ?= $(sort $(wildcard t/t[0-9]*.sh))
KERNEL_TESTS ?= $(sort $(wildcard t/kernel/k[0-9]*.sh))

all: $(PROGRAM)

-include emit/page/page.mk

$(PROGRAM): $(BUILD)/trace2stats.o $(OBJECTS)
	$(LINK)

$(GENERATOR): $(GENERATOR_OBJECTS)
	$(LINK)

$(WORKLOAD): $(BUILD)/t/kernel/workload.o
	$(LINK)

$(STUTTER): $(BUILD)/t/kernel/stutter.o
	$(LINK) -lSDL2 -lOpenGL

$(UNIT_TESTS): %: %.o $(OBJECTS)
	$(LINK)

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

# Rewritten only when the flags change, so that a change rebuilds everything.
$(BUILD)/flags: FORCE
	@CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' t/packages check
	@mkdir -p $(@D)
	@echo '$(subst ',,$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(ALL_LDFLAGS))' >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

programs: $(PROGRAM) $(GENERATOR) $(UNIT_TESTS)

# These start make afresh once the packages are there, as it reads the libraries' flags at its start.
demo:
	t/packages install build page
	@echo 'Building trace2stats, which takes a minute or so.'
	$(MAKE) -j$(JOBS) run-demo

test:
	t/packages install build page test
	$(MAKE) -j$(JOBS) run-tests

test-kernel:
	t/packages install build page test kernel
	$(MAKE) -j$(JOBS) $(PROGRAM) $(WORKLOAD) $(STUTTER)
	TRACE2STATS=$(abspath $(PROGRAM)) WORKLOAD=$(abspath $(WORKLOAD)) STUTTER=$(abspath $(STUTTER)) \
		prove --exec '' $(KERNEL_TESTS)

bench:
	t/packages install build page bench
	$(MAKE) -j$(JOBS) $(PROGRAM) $(GENERATOR)
	bench/run --program $(abspath $(PROGRAM)) --generator $(abspath $(GENERATOR)) $(BENCH_FLAGS)

fuzz:
	t/packages install build page test fuzz
	$(MAKE) -j$(JOBS) $(PROGRAM) $(GENERATOR)
	$(MAKE) -j$(JOBS) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(SANITIZE) $(FUZZING)' fuzzers
	t/fuzz/run $(BUILD)/fuzz $(abspath $(PROGRAM)) $(GENERATOR) $(FUZZ_FLAGS)

sanitize:
	SANITIZED=yes ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 \
		$(MAKE) -j$(JOBS) BUILD=$(BUILD)/sanitize PROGRAM=$(BUILD)/sanitize/trace2stats \
		CC=clang CFLAGS='$(SANITIZE)' run-tests

run-demo: $(PROGRAM) $(GENERATOR)
	$(GENERATOR) --seed 1 --duration 1s >$(BUILD)/sample.txt
	$(GENERATOR) --seed 89 --duration 2s --kernel sched-6.17 --game 4 >$(BUILD)/game.txt
	@echo && echo 'A simulated desktop, with a browser and a video transcode:' && echo
	./$(PROGRAM) $(BUILD)/sample.txt
	@echo && echo 'A real recording of a test game on Mesa and virtio-gpu, with two planted stalls:' && echo
	./$(PROGRAM) --report=frames --html=timeline.html t/fixtures/stutter.txt.gz | sed '/ events$$/,$$d'
	@echo 'Open timeline.html to follow the path of each late frame.'

run-tests: programs
	TRACE2STATS=$(abspath $(PROGRAM)) GENERATE=$(abspath $(GENERATOR)) MAKEFLAGS= \
		prove -j$(JOBS) --exec '' $(UNIT_TESTS) $(TESTS)

fuzzers: $(FUZZ_PROGRAMS)

# Following comparisons is dear, and pays only where the input is binary.
ifneq ($(findstring fuzzer,$(CFLAGS)),)
$(foreach part,binary dat perf perfetto,$(BUILD)/parse/$(part)/%.o): private ALL_CFLAGS += -fsanitize-coverage=trace-cmp
endif

$(FUZZ_PROGRAMS): %: %.o $(OBJECTS)
	$(LINK) -fsanitize=fuzzer

# cppcheck takes a push to a LIST(), whose two views are one union, for an overlapping write.
# It does not get the page's template, whose bytes would take it many minutes.
lint-c: $(BUILD)/page/tables.inc $(BUILD)/page/template.inc
	clang-format --dry-run --Werror $(ALL_C) t/kernel/module/*.[ch]
	echo $(filter %.c,$(ALL_C)) | xargs -n 1 -P $(JOBS) sh -c \
		'clang-tidy --quiet "$$@" -- -std=c11 $(subst ',,$(subst ",\",$(ALL_CPPFLAGS)))' clang-tidy
	mkdir -p $(BUILD)/cppcheck/page && cp $(BUILD)/page/tables.inc $(BUILD)/cppcheck/page
	cppcheck --quiet --error-exitcode=1 --std=c11 -j$(JOBS) -I. -DVERSION='"0"' -D__x86_64__ \
		--enable=warning,performance,portability --inline-suppr --library=posix,gnu \
		-I$(BUILD)/cppcheck --include=t/cppcheck.h --suppress=overlappingWriteUnion \
		trace2stats.c $(LAYERS) bench

# SOURCE:DESTINATION
DATA_FILES = man/trace2stats.1:man/man1/trace2stats.1 \
	man/completion.bash:bash-completion/completions/trace2stats \
	man/completion.zsh:$(ZSH_FOLDER)/_trace2stats \
	$(foreach page,$(wildcard docs/*),$(page):doc/trace2stats/$(page)) \
	README.md:doc/trace2stats/README.md CHANGELOG.md:doc/trace2stats/CHANGELOG.md

install: $(PROGRAM)
	install -D -m 755 $(PROGRAM) '$(DESTDIR)$(BINDIR)/trace2stats'
	for pair in $(DATA_FILES); do \
		install -D -m 644 "$${pair%:*}" '$(DESTDIR)$(DATADIR)'/"$${pair#*:}" || exit; done

uninstall:
	rm -f '$(DESTDIR)$(BINDIR)/trace2stats'
	for pair in $(DATA_FILES); do rm -f '$(DESTDIR)$(DATADIR)'/"$${pair#*:}"; done
	-rmdir '$(DESTDIR)$(DATADIR)/doc/trace2stats/docs' '$(DESTDIR)$(DATADIR)/doc/trace2stats'

# The last commit, with vis-timeline beside it so that it builds with no network.
dist: $(VIS_TARBALL)
	git archive --format=tar.gz -o trace2stats-$(VERSION).tar.gz \
		--prefix=trace2stats-$(VERSION)/emit/page/ --add-file=$(VIS_TARBALL) \
		--prefix=trace2stats-$(VERSION)/ HEAD

clean:
	rm -rf $(BUILD) $(PROGRAM) timeline.html trace2stats-*.tar.gz t/test-results t/trash*

-include $(wildcard $(BUILD)/*.d $(BUILD)/*/*.d $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d)

.PHONY: all programs demo test test-kernel bench fuzz sanitize run-demo run-tests fuzzers lint-c install \
	uninstall dist clean FORCE
.DELETE_ON_ERROR:
