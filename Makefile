# `make` builds and installs nothing; `make demo` and `make test` first install what they lack.
VERSION = 1.0.0

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O3 -g -flto=auto
# Another BUILD folder holds another kind of build, such as one with sanitizers.
BUILD ?= build
PROGRAM ?= trace2stats

LIBRARIES = libpcre2-8 jansson zlib libzstd libtraceevent sqlite3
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
ALL_LDLIBS := $(shell $(PKG_CONFIG) --libs $(LIBRARIES) 2>/dev/null) -lm $(LDLIBS)
LINK = $(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) -o $@ $(filter %.o,$^) $(ALL_LDLIBS)

PARTS := $(sort $(wildcard $(foreach part,parse account emit,$(part)/*.c $(part)/*/*.c)))
OBJECTS = $(PARTS:%.c=$(BUILD)/%.o)
GENERATOR = $(BUILD)/generate
GENERATOR_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard bench/generator/*.c)))
UNIT_TESTS = $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard t/unit/*.c)))
TESTS ?= $(sort $(wildcard t/t[0-9]*.sh))

all: $(PROGRAM)

-include emit/page/page.mk

$(PROGRAM): $(BUILD)/trace2stats.o $(OBJECTS)
	$(LINK)

$(GENERATOR): $(GENERATOR_OBJECTS)
	$(LINK)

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

run-tests: programs
	TRACE2STATS=$(abspath $(PROGRAM)) GENERATE=$(abspath $(GENERATOR)) \
		prove -j$$(nproc) --exec '' $(UNIT_TESTS) $(TESTS)

clean:
	rm -rf $(BUILD) $(PROGRAM) timeline.html trace2stats-*.tar.gz t/test-results t/trash*

-include $(wildcard $(BUILD)/*.d $(BUILD)/*/*.d $(BUILD)/*/*/*.d)

.PHONY: all programs run-tests clean FORCE
.DELETE_ON_ERROR:
